#include "model/list.h"

#define ELEMENT_OVERHEAD_BYTES 80

struct List {
    GSequence *elements; /* of Str *; a tree, so that the middle is as near as the ends */
    size_t length, bytes;
};

List *list_new(void) {
    List *list = g_new0(List, 1);
    list->elements = g_sequence_new(NULL);
    return list;
}

static void push_copy(gpointer element, gpointer copy) {
    list_push(copy, LIST_RIGHT, *(Str *)element);
}

List *list_copy(const List *list) {
    List *copy = list_new();
    g_sequence_foreach(list->elements, push_copy, copy);
    return copy;
}

static void free_element(gpointer element, G_GNUC_UNUSED gpointer unused) {
    g_free(element);
}

void list_free(List *list) {
    g_sequence_foreach(list->elements, free_element, NULL);
    g_sequence_free(list->elements);
    g_free(list);
}

size_t list_length(const List *list) {
    return list->length;
}

size_t list_bytes(const List *list) {
    return list->bytes;
}

Str list_at(const List *list, size_t index) {
    g_assert(index < list->length);
    return *(Str *)g_sequence_get(g_sequence_get_iter_at_pos(list->elements, (gint)index));
}

void list_push(List *list, ListEnd end, Str element) {
    (end == LIST_LEFT ? g_sequence_prepend : g_sequence_append)(list->elements, str_new(element));
    list->length++;
    list->bytes += ELEMENT_OVERHEAD_BYTES + element.length;
}

static GSequenceIter *outermost(const List *list, ListEnd end) {
    return g_sequence_get_iter_at_pos(list->elements,
                                      end == LIST_LEFT ? 0 : (gint)list->length - 1);
}

static Str *take(List *list, GSequenceIter *place) {
    Str *element = g_sequence_get(place);
    g_sequence_remove(place);
    list->length--;
    list->bytes -= ELEMENT_OVERHEAD_BYTES + element->length;
    return element;
}

Str *list_pop(List *list, ListEnd end) {
    g_assert(list->length > 0);
    return take(list, outermost(list, end));
}

size_t list_remove(List *list, Str element, ListEnd from, size_t most) {
    size_t removed = 0;
    GSequenceIter *next = outermost(list, from);
    for (size_t unseen = list->length; unseen > 0 && removed < most; unseen--) {
        GSequenceIter *place = next;
        next = from == LIST_LEFT ? g_sequence_iter_next(place) : g_sequence_iter_prev(place);
        if (!str_equal(*(Str *)g_sequence_get(place), element)) continue;
        g_free(take(list, place));
        removed++;
    }
    return removed;
}
