/* A class's grades. Every file of the report is made from this, and its strings are safe text. */
#pragma once

#include "base/say.h"

/* In place of a score that we are not sure of. */
#define SCORE_BLANK (-1)

typedef struct {
    char *name, *title;
    int max_score;
} GradedLab;

/* One check of one answer. No string is NULL. */
typedef struct {
    char *name, *title;
    bool passed, judged;
    int score, max_score;
    char *message, *diff, *story, *hint, *watch;
} GradedCheck;

typedef enum {
    GRADE_CHECKED,
    GRADE_MISSING,    /* no file is an answer to the lab */
    GRADE_DOUBLED,    /* several are, and they earn different scores */
    GRADE_UNREADABLE, /* it is damaged, too large, or not plain text */
    GRADE_STOPPED,    /* checking it went past a limit */
    GRADE_BROKEN,     /* the lab or streamlab failed */
    GRADE_STATES,
} GradeState;

/* As result.json and notes.csv write them. */
extern const char *const grade_state_names[GRADE_STATES];

/* One student's grade for one lab. A string that does not apply is NULL. */
typedef struct {
    const GradedLab *lab;
    GradeState state;
    int score; /* or SCORE_BLANK */
    bool passed;
    char *submitted; /* the file, as the student named it */
    char *note;      /* why there is no score, or what the teacher should know about it */
    char *same_as;   /* the shipped solution that it equals */
    bool untouched;  /* it is the starter */

    /* With GRADE_CHECKED. */
    char *file; /* the name that the replay commands use */
    GBytes *bytes;
    GHashTable *modules; /* GBytes by path: what a Python file may import; or NULL */
    char *coverage;
    GArray *checks; /* of GradedCheck; empty in the other states */
    char *verdict;  /* what `check --json` prints, which result.json passes on */
} Grade;

typedef enum { PLATFORM_NONE, PLATFORM_CANVAS, PLATFORM_MOODLE, PLATFORMS } Platform;
extern const char *const platform_names[PLATFORMS];

/* Who handed something in, as far as the download says: a student, or a team. */
typedef struct {
    Platform platform;
    bool late;
    char *name;
    char *id;        /* the platform's number, or NULL */
    char *prefix;    /* what the platform put before a file's name; else the folder or zip, or "" */
    uint64_t upload; /* Canvas's attachment number, or 0 */
} Sender;

typedef struct {
    Sender sender;
    char *label;       /* the sender's name, with an id if a classmate shares it */
    char *folder;      /* unique, and safe as a file name on any system */
    char *roster_name; /* or NULL */
    char *version;     /* of the streamlab that graded them */
    bool replaces;     /* the teacher asked for this grade to replace the roster's */
    GPtrArray *grades; /* of Grade, one for each of the gradebook's labs */
} Student;

typedef enum {
    NOTICE_UNFILLED, /* a cell of the roster did not get its grade */
    NOTICE_STRAY,    /* a file belongs to no student */
    NOTICE_CAUTION,  /* something else to read before uploading */
    NOTICE_DONE,     /* what was done */
    NOTICE_KINDS,
} NoticeKind;
extern const char *const notice_kind_names[NOTICE_KINDS];

/* What the teacher is told that is not about one grade. */
typedef struct {
    NoticeKind kind;
    char *text;
} Notice;

typedef struct {
    uint64_t seed;
    GPtrArray *labs;     /* of GradedLab */
    GPtrArray *students; /* of Student, by label */
    GArray *notices;     /* of Notice */
    char *regrade;       /* the command that grades one file as one student's, or NULL */
} Gradebook;

Gradebook *gradebook_new(uint64_t seed);
void gradebook_free(Gradebook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gradebook, gradebook_free)

void gradebook_add_lab(Gradebook *book, const char *name, const char *title, int max_score);
/* The lab's place in the list, or -1. */
int gradebook_find_lab(const Gradebook *book, const char *name);
/* With a copy of the sender, and a blank, missing grade for each lab. */
Student *gradebook_add_student(Gradebook *book, const Sender *sender);
int gradebook_max_total(const Gradebook *book);
size_t gradebook_count_blanks(const Gradebook *book);

/* gradebook_tell(book, kind, sentence, places...) adds a notice. */
#define gradebook_tell(book, kind, ...) gradebook_add_notice(book, kind, say(__VA_ARGS__))
void gradebook_add_notice(Gradebook *book, NoticeKind kind, char *taken);

static inline Student *student_at(const Gradebook *book, size_t index) {
    return book->students->pdata[index];
}

static inline Grade *grade_at(const Student *student, size_t lab) {
    return student->grades->pdata[lab];
}

static inline const GradedCheck *check_at(const Grade *grade, size_t index) {
    return &g_array_index(grade->checks, GradedCheck, index);
}

static inline bool check_failed(const GradedCheck *check) {
    return check->judged && !check->passed;
}

/* SCORE_BLANK if any of their grades is. */
int student_total(const Student *student);
/* What the pages call them. */
const char *student_name(const Student *student);
void sender_clear(Sender *sender);

/* Blank and missing. */
Grade *grade_new(const GradedLab *lab);
void grade_free(Grade *grade);

/* grade_note(grade, sentence, places...) adds a sentence to its note. */
#define grade_note(grade, ...) grade_add_note(grade, say(__VA_ARGS__))
void grade_add_note(Grade *grade, char *taken);
