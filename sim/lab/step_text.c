#include "lab/step_text.h"

#include "base/phrasebook.h"

typedef struct {
    const char *text, *sentence;
} Wording;

static const Wording by_kind[] = {
    [STEP_SERVICE] = {SENTENCE("takes {ms} ms"),
                      SENTENCE("{actor} calls {call}, which takes {ms} ms")},
    [STEP_EFFECT] = {"{text}", SENTENCE("{actor}: {text}")},
    [STEP_UNSENT] = {SENTENCE("gets a connection error: {action} is not sent"),
                     SENTENCE("{actor} gets a connection error: {action} is not sent")},
    [STEP_START] = {SENTENCE("starts"), SENTENCE("{actor} starts")},
    [STEP_EXIT] = {SENTENCE("ends"), SENTENCE("{actor} ends")},
    [STEP_ERROR] = {"{text}", SENTENCE("{actor} stops with an error: {text}")},
    [STEP_PRINT] = {"{text}", SENTENCE("{actor} prints: {text}")},
    [STEP_NOTE] = {"{text}", "{text}"},
};

static const Wording by_fault[FAULT_KINDS] = {
    [FAULT_CRASH] = {SENTENCE("crashes"), SENTENCE("{actor} crashes")},
    [FAULT_PAUSE] = {SENTENCE("is paused for {time}"), SENTENCE("{actor} is paused for {time}")},
    [FAULT_STOP] = {SENTENCE("is asked to shut down"), SENTENCE("{actor} is asked to shut down")},
    [FAULT_SLOW] = {SENTENCE("is slowed down by {time}"),
                    SENTENCE("{actor} is slowed down by {time}")},
    [FAULT_FAIL] = {SENTENCE("gets an error from {action}: {text}"),
                    SENTENCE("{actor} gets an error from {action}: {text}")},
    [FAULT_LOSE_REQUEST] = {SENTENCE("loses the connection: the request {action} is lost"),
                            SENTENCE("{actor} loses the connection: the request {action} is lost")},
    [FAULT_LOSE_REPLY] = {SENTENCE("loses the connection: the reply to {action} is lost"),
                          SENTENCE("{actor} loses the connection: the reply to {action} is lost")},
    [FAULT_CLOCK] = {SENTENCE("the server's clock steps by {time}"),
                     SENTENCE("The server's clock steps by {time}")},
    [FAULT_KILL] = {SENTENCE("the server is killed, and restarts"),
                    SENTENCE("The server is killed, and restarts")},
    [FAULT_POWERCUT] = {SENTENCE("the server loses power, and restarts"),
                        SENTENCE("The server loses power, and restarts")},
    [FAULT_FREEZE] = {SENTENCE("the clock moves on by {time}"),
                      SENTENCE("The clock moves on by {time}")},
    [FAULT_FAILOVER] = {SENTENCE("the primary dies, and the replica takes over"),
                        SENTENCE("The primary dies, and the replica takes over")},
    [FAULT_HOLD_REPLICA] = {SENTENCE("nothing reaches the replica for {time}"),
                            SENTENCE("Nothing reaches the replica for {time}")},
};

static const Wording
    one_write_lost =
        {SENTENCE("the primary dies, and the replica takes over without the last write"),
         SENTENCE("The primary dies, and the replica takes over without the last write")},
    writes_lost = {
        SENTENCE("the primary dies, and the replica takes over without the last {writes} writes"),
        SENTENCE("The primary dies, and the replica takes over without the last {writes} writes")};

static const Wording by_detail[] = {
    [DETAIL_RESTART] = {SENTENCE("restarts"), SENTENCE("{actor} restarts")},
    [DETAIL_UNREADABLE_COMMAND] = {"{text}", SENTENCE("The command cannot be read: {text}")},
    [DETAIL_EMPTY_COMMAND] = {SENTENCE("an empty command"), SENTENCE("An empty command")},
    [DETAIL_SENDER_IS_PROGRAM] =
        {SENTENCE("a running script's connection is its own; use another name"),
         SENTENCE("A running script's connection is its own; use another name")},
    [DETAIL_SENDER_IS_BLOCKED] = {SENTENCE("this client is blocked; use another name"),
                                  SENTENCE("This client is blocked; use another name")},
    [DETAIL_NO_REPLICA] = {SENTENCE("there is no replica, so this fault does nothing"),
                           SENTENCE("There is no replica, so this fault does nothing")},
};

static Wording wording_of(const Step *step) {
    if (step->detail != DETAIL_NONE) return by_detail[step->detail];
    if (step->lost_writes) return step->lost_writes == 1 ? one_write_lost : writes_lost;
    if (step->kind == STEP_SERVICE && step->ms == 0)
        return (Wording){"", SENTENCE("{actor} calls {call}")};
    return step->kind == STEP_FAULT ? by_fault[step->fault] : by_kind[step->kind];
}

void step_append_own_text(GString *out, const Step *step) {
    bool is_the_labs = step->kind == STEP_EFFECT || step->kind == STEP_NOTE;
    Str text = is_the_labs ? phrasebook_find(step->text) : step->text;
    if (text.length) g_string_append_len(out, text.data, (gssize)text.length);
}

void step_append_text(GString *out, const Step *step) {
    const char *text = wording_of(step).text;
    if (step->kind == STEP_EFFECT || step->kind == STEP_NOTE) {
        step_append_own_text(out, step);
    } else if (text) {
        say_to(out, text, PLACE(text, step->text), STEP_PLACES(step, step->action));
    }
}

const char *step_sentence(const Step *step) {
    const char *sentence = wording_of(step).sentence;
    g_assert(sentence); /* a new kind of fault needs a row above */
    return sentence;
}
