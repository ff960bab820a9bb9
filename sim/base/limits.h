/* Every stated limit. docs/limits.md lists them for users; change the two together. */
#pragma once

#include <stdint.h>

/* Sizes and counts are 64 bits wide, which a long is not everywhere. */
#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define MILLION INT64_C(1000000)

/* Files. */
#define LIMIT_TRANSCRIPT_BYTES (256 * MIB)
#define LIMIT_SCRIPT_BYTES (16 * MIB)
#define LIMIT_ANSWER_BYTES (1 * MIB)
/* The commands in an answer to a type lab, which also bounds their replies. */
#define LIMIT_ANSWER_COMMAND_BYTES (16 * KIB)

/* One reply. A student's actor gets LIMIT_LAB_TRAFFIC_BYTES. */
#define LIMIT_REPLY_BYTES (1024 * MIB)

/* Virtual time: the longest single duration, a hundred years. */
#define LIMIT_DURATION_MS (INT64_C(100) * 365 * 24 * 3600 * 1000)
/* How far the clock can be moved in all, either way. */
#define LIMIT_CLOCK_MS (100 * LIMIT_DURATION_MS)

/* Lua in a lab: memory for each actor; the rest for all of a student's actors in one schedule. */
#define LIMIT_LAB_MEMORY_BYTES (64 * MIB)
#define LIMIT_LAB_INSTRUCTIONS (20 * MILLION)
#define LIMIT_LAB_ACTIONS INT64_C(200000)
#define LIMIT_LAB_TRAFFIC_BYTES (32 * MIB)
#define LIMIT_LAB_OUTPUT_BYTES (1 * MIB)
/* Each virtual second adds this many actions for each of a student's actors, up to a total. Each of
 * those brings instructions and traffic with it. */
#define LIMIT_LAB_ACTIONS_PER_SECOND 600
#define LIMIT_LAB_EARNED_ACTIONS (3 * MILLION)
#define LIMIT_LAB_INSTRUCTIONS_PER_ACTION 50
#define LIMIT_LAB_BYTES_PER_ACTION 100
/* All that one schedule holds: the student's actors, the server's data and the trace. */
#define LIMIT_LAB_RUN_BYTES (128 * MIB)
#define LIMIT_LAB_JOBS 100000
#define LIMIT_SCHEDULES 10000000

/* The processes of one `check`, and what the runs in all but the first may hold together. */
#define LIMIT_PARALLEL_PROCESSES 8
#define LIMIT_PARALLEL_BYTES (48 * MIB)

/* Lua in a script that runs by itself, and a lab's own code. */
#define LIMIT_SCRIPT_MEMORY_BYTES (2048 * MIB)
#define LIMIT_SCRIPT_INSTRUCTIONS (4000 * MILLION)
#define LIMIT_SCRIPT_INSTRUCTIONS_AT_ONCE (200 * MILLION)
#define LIMIT_SCRIPT_ACTIONS (40 * MILLION)
#define LIMIT_SCRIPT_COMMANDS_AT_ONCE (10 * MILLION)
#define LIMIT_SCRIPT_IDLE_WAITS (2 * MILLION)
#define LIMIT_SCRIPT_TRAFFIC_BYTES (1024 * MIB)
#define LIMIT_SCRIPT_OUTPUT_BYTES (64 * MIB)

/* Python in a lab, besides what holds for Lua there. A step is a loop round or a call in the
 * student's own files. The two times are backstops, which give no verdict. */
#define LIMIT_PYTHON_STEPS_AT_ONCE (2 * MILLION)
#define LIMIT_PYTHON_STEPS_PER_ACTION 10
#define LIMIT_PYTHON_MEMORY_BYTES (512 * MIB) /* of address space, for each process */
#define LIMIT_PYTHON_CHANNELS 256
#define LIMIT_PYTHON_MODULES 200
#define LIMIT_PYTHON_MODULE_BYTES (2 * MIB) /* that `grade` keeps for one answer */
#define LIMIT_PYTHON_CPU_S 120
#define LIMIT_PYTHON_IDLE_MS 10000
#define LIMIT_PYTHON_MEMO_BYTES (48 * MIB)

/* The script of one EVAL. It has LIMIT_SCRIPT_INSTRUCTIONS_AT_ONCE. A student's has a lab's memory
 * and instructions instead, and those are for all the scripts of a schedule, growing with time. */
#define LIMIT_EVAL_MEMORY_BYTES (512 * MIB)
#define LIMIT_EVAL_REPLY_DEPTH 100
#define LIMIT_EVAL_INSTRUCTIONS_PER_MS 1000
#define LIMIT_EVAL_EARNED_INSTRUCTIONS (600 * MILLION)

/* Any Lua. */
#define LIMIT_ACTORS 20000
#define LIMIT_FAULTS 10000
#define LIMIT_SERVICE_BYTES (1 * MIB)
#define LIMIT_STUCK_CPU_MS 3000
#define LIMIT_HUNG_CPU_MS 10000

/* Grading: the zip of a whole class; all the zips of one student together; the roster. */
#define LIMIT_DOWNLOAD_BYTES (4096 * MIB)
#define LIMIT_DOWNLOAD_FILES INT64_C(500000)
#define LIMIT_UPLOAD_BYTES (128 * MIB)
#define LIMIT_UPLOAD_FILES INT64_C(50000)
#define LIMIT_UPLOAD_DEPTH 4
#define LIMIT_ROSTER_BYTES (16 * MIB)
/* The process that checks one answer: a backstop, far above any honest run. The CPU time is for
 * each thousand schedules. */
#define LIMIT_GRADING_CPU_S 300U
#define LIMIT_GRADING_MEMORY_BYTES (2048 * MIB)

/* A socket: one request, the replies that a client leaves unread, and clients at once. */
#define LIMIT_REQUEST_BYTES (128 * MIB)
#define LIMIT_REQUEST_WORDS (2 * MIB)
#define LIMIT_INLINE_REQUEST_BYTES (64 * KIB)
#define LIMIT_UNREAD_REPLY_BYTES (256 * MIB)
#define LIMIT_CONNECTIONS 20000

/* The viewer: the steps of a run that it keeps, those of a live server that it can go back to, and
 * those that a GIF shows; a typed command; an exported picture, in pixels. */
#define LIMIT_VIEW_STEPS 500000
#define LIMIT_LIVE_STEPS 1000
#define LIMIT_VIEW_BYTES (256 * MIB) /* what it keeps of a run */
#define LIMIT_LIVE_BYTES (64 * MIB)  /* of a live server's steps; and as much again of pictures */
#define LIMIT_VIEW_CHANGES 100000    /* entries that it follows through one step */
#define LIMIT_GIF_STEPS 150
#define LIMIT_TYPED_BYTES (4 * KIB)
#define LIMIT_PICTURE_SIDE 8192
