/* What the harnesses for faults and for tokens both ask of a fault. */
#pragma once

#include "world/fault.h"

static inline void assert_same_fault(const Fault *a, const Fault *b) {
    g_assert_true(a->kind == b->kind && a->anchor == b->anchor);
    g_assert_true(a->nth == b->nth && a->ms == b->ms && a->repeats == b->repeats);
    g_assert_cmpstr(a->actor, ==, b->actor);
    g_assert_cmpstr(a->action, ==, b->action);
    g_assert_cmpstr(a->command, ==, b->command);
}

static inline void assert_reads_back(const Fault *fault) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    fault_append(text, fault);
    Fault again;
    fault_parse(str_of_buffer(text), &again, &error);
    g_assert_no_error(error);
    assert_same_fault(fault, &again);
}
