/* Redis finds a storage node through a radix tree of their keys, each as 16 bytes, high byte first.
 */
#include "model/store/radix.h"

#include "model/store/private.h"

enum { KEY_BYTES = 16 };

static unsigned key_byte(const Node *node, unsigned index) {
    uint64_t half = index < 8 ? node->key.ms : node->key.seq;
    return (half >> (56 - 8 * (index % 8))) & 0xff;
}

/* The size of the subtree for the nodes from `first` to `last`, which agree before byte `at`. */
static size_t count_radix_nodes(const Node *first, const Node *last, unsigned at) {
    unsigned start = at;
    while (at < KEY_BYTES && key_byte(first, at) == key_byte(last, at)) at++;
    size_t count = at > start ? 2 : 1; /* a shared run of bytes is a node of its own */
    if (at == KEY_BYTES) return count;
    for (const Node *node = first;; node = node->next) {
        if (node != last && key_byte(node->next, at) == key_byte(first, at)) continue;
        count += count_radix_nodes(first, node, at + 1);
        if (node == last) return count;
        first = node->next;
    }
}

size_t stream_radix_nodes(const Stream *stream) {
    if (!stream->first_node) return 1;
    if (!stream->store->radix_nodes)
        stream->store->radix_nodes = count_radix_nodes(stream->first_node, stream->last_node, 0);
    return stream->store->radix_nodes;
}
