/* The records that pass between streamlab and an adapter. docs/adapters.md describes them. */
#pragma once

#include "base/str.h"

typedef enum {
    /* To the host. */
    ORDER_SETUP = 'U',
    ORDER_FILTER = 'B',
    ORDER_FILE = 'O',
    ORDER_NO_FILE = 'N',
    ORDER_FORK = 'A',
    ORDER_KILL = 'Z',
    ORDER_QUIT = 'Q',
    /* From the host. */
    HOST_HELLO = 'H',
    HOST_WANTS_MODULE = 'M',
    HOST_READY = 'R',
    /* To a life, and from it, before its first turn. */
    LIFE_SEED = 'G',
    LIFE_PID = 'I',
    /* Each of these begins a turn. */
    EVENT_START = 'S',
    EVENT_DATA = 'D',
    EVENT_OVER = 'C', /* a connection is lost, a timer is due, or a service has returned */
    EVENT_FAILED = 'F',
    EVENT_STOP = 'K',
    /* What a worker did in its turn. */
    DID_WRITE = 'W',
    DID_CALL = 'V',
    DID_SET_TIMER = 'T',
    DID_CLOSE = 'C',
    DID_PRINT = 'P',
    DID_EXIT = 'X',
    DID_FAIL = 'E',
    DID_LOOP = 'L',
    DID_YIELD = 'Y', /* ends the turn: its channel is a set of Facts, its number a count of steps */
} RecordKind;

/* What a turn can depend on besides the events. */
typedef enum { FACT_CLOCK = 1, FACT_SEED = 2, ALL_FACTS = 3 } Facts;

typedef struct {
    RecordKind kind;
    uint16_t channel;
    int64_t number; /* in an event the time, and in what a worker did its line */
    Str payload;
} Record;

enum { RECORD_HEAD_BYTES = 16 };

void record_put(GString *out, Record record);
/* Takes one off the front of `rest`. False, with no change, if it is not all there. */
bool record_take(Str *rest, Record *record);
