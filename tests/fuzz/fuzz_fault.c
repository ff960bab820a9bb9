/* Fuzzes the grammar of faults. Whatever is read must print as text that reads as the same fault,
 * and must come back from a replay token. */
#include "lab/token.h"
#include "same_fault.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Fault fault;
    g_autoptr(GError) error = NULL;
    if (!fault_parse((Str){(const char *)data, size}, &fault, &error)) return 0;
    assert_reads_back(&fault);

    g_autoptr(Schedule) schedule = schedule_new(1);
    g_array_append_val(schedule->faults, fault);
    g_autofree char *token = token_write(schedule, NULL);
    g_autoptr(Schedule) again = token_read(token, NULL, &error);
    g_assert_no_error(error);
    assert_same_fault(&fault, &g_array_index(again->faults, Fault, 0));
    return 0;
}
