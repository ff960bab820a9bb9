/* GLib calls some functions with more arguments than they take, which WebAssembly does not allow.
 * The linker hands each such call to this file. A missing one shows as "signature mismatch". */
#include <glib.h>

static gint compare_two(gconstpointer a, gconstpointer b, gpointer compare) {
    return ((GCompareFunc)compare)(a, b);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */

void __wrap_g_array_sort(GArray *array, GCompareFunc compare) {
    g_array_sort_with_data(array, compare_two, (gpointer)compare);
}

void __wrap_g_ptr_array_sort(GPtrArray *array, GCompareFunc compare) {
    g_ptr_array_sort_with_data(array, compare_two, (gpointer)compare);
}

GList *__wrap_g_list_sort(GList *list, GCompareFunc compare) {
    return g_list_sort_with_data(list, compare_two, (gpointer)compare);
}

GTree *__wrap_g_tree_new(GCompareFunc compare) {
    return g_tree_new_with_data(compare_two, (gpointer)compare);
}

void __wrap_g_slist_free_full(GSList *list, GDestroyNotify destroy) {
    for (GSList *at = list; at; at = at->next) destroy(at->data);
    g_slist_free(list);
}

void __wrap_g_list_free_full(GList *list, GDestroyNotify destroy) {
    for (GList *at = list; at; at = at->next) destroy(at->data);
    g_list_free(list);
}

void __wrap_g_queue_clear_full(GQueue *queue, GDestroyNotify destroy) {
    while (destroy && queue->length) destroy(g_queue_pop_head(queue));
    g_queue_clear(queue);
}

void __wrap_g_queue_free_full(GQueue *queue, GDestroyNotify destroy) {
    __wrap_g_queue_clear_full(queue, destroy);
    g_queue_free(queue);
}

/* NOLINTEND(bugprone-reserved-identifier) */
