/* The small things that several panes draw or say, so that they look the same everywhere. */
#pragma once

#include "view/panes/frame.h"

/* A state, as an icon and a word in a colour. */
typedef struct {
    Icon icon;
    Ink ink;
    const char *word;
} Sign;

Sign part_activity(const Frame *frame, Activity activity);
Sign part_entry_state(const Frame *frame, EntryState state);
/* The look, with the edge of something that the replica does not have yet. */
Look part_unreplicated(Look look);
/* Draws a panel, and returns its inside. */
Rect part_panel(Frame *frame, Rect room);
/* A panel's title and a remark on the right, cut off the top of `inside`. */
void part_caption(Frame *frame, Rect *inside, const char *title, const char *remark);
/* In place of what there is none of. */
void part_empty(Frame *frame, Rect room, const char *text);
/* In place of a whole panel, with what to do about it. */
void part_vacancy(Frame *frame, Rect room, const char *text, const char *advice);
/* An entry as a small labelled box. */
void part_entry(Frame *frame, Rect rect, const EntryView *entry, Look look, Ink ink);
void part_spot(Frame *frame, Spot spot);

/* "…0020-0": without the digits that it shares with the clock throughout the run. */
const char *part_id(const Frame *frame, StreamId id);
/* What stands for an entry: its `job`, which is a lab's business key, or else its first value. */
const char *part_label(const Frame *frame, const char *fields);
/* "5.200 s", "2:05.0", "1:00:00" */
const char *part_time(const Frame *frame, int64_t ms);
/* Until a key expires, as PTTL has it. */
const char *part_time_left(const Frame *frame, int64_t expires_ms);
/* When the key expires, if it does, cut off the right of `row`. */
void part_expiry(Frame *frame, Rect *row, const KeyView *key_view);
/* As XINFO has it: "nil" when Redis cannot tell. */
const char *part_lag(const Frame *frame, const GroupView *group);
/* "3 entries", from "{count} entry" and "{count} entries". */
const char *part_counted(const Frame *frame, uint64_t count, const char *one, const char *many);
/* "4–9 of 20", for the rows from `first` up to `end`, counted from 0. */
const char *part_range(const Frame *frame, size_t first, size_t end, size_t count);
/* "bob> XACK jobs mail 1-0" */
const char *part_command(const Frame *frame, const Step *step);
const char *part_sentence(const Frame *frame, const Step *step);
/* Of a file or a reply, with spaces for its tabs. */
const char *part_line(const Frame *frame, Str line);

/* What the step does to this entry, or NULL; with a group other than 0, in that group. */
const Change *part_change(const Frame *frame, uint64_t key, uint64_t group, StreamId id);
/* Whether that is done, and in the picture. */
bool part_touched(const Frame *frame, uint64_t key, uint64_t group, StreamId id);
bool part_selected(const Frame *frame, uint64_t key, StreamId id);
