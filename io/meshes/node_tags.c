#include "io/meshes/node_tags.h"

#include "io/core.h"

#include <stdlib.h>

/* The slot that holds the tag, or the empty one that would. */
static int32_t *find_slot(const tt_node_tags *nodes, int64_t tag)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t mask = (UINT64_C(1) << nodes->bits) - 1;
    const uint64_t mixed = (uint64_t)tag * golden;
    uint64_t slot = (mixed ^ mixed >> 32) * golden >> (64 - nodes->bits);
    while (nodes->table[slot] != 0 && nodes->tags[nodes->table[slot] - 1] != tag) {
        slot = (slot + 1) & mask;
    }
    return &nodes->table[slot];
}

static tt_status hash_tags(tt_node_tags *nodes, tt_error *error)
{
    if (2 * nodes->count > INT64_C(1) << nodes->bits) {
        while (2 * nodes->count > INT64_C(1) << nodes->bits) {
            nodes->bits++;
        }
        free(nodes->table);
        nodes->hashed = 0;
        nodes->table = calloc((size_t)1 << nodes->bits, sizeof *nodes->table);
        if (nodes->table == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
    }
    for (; nodes->hashed < nodes->count; nodes->hashed++) {
        *find_slot(nodes, nodes->tags[nodes->hashed]) = (int32_t)(nodes->hashed + 1);
    }
    return TT_OK;
}

tt_status tt_node_tags_add(tt_node_tags *nodes, int64_t tag, tt_error *error)
{
    if (nodes->count == nodes->capacity) {
        const int64_t capacity = 2 * nodes->capacity + 1;
        int64_t *grown = realloc(nodes->tags, capacity * sizeof *grown);
        if (grown == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        nodes->tags = grown;
        nodes->capacity = capacity;
    }
    nodes->tags[nodes->count++] = tag;
    const bool is_in_step = nodes->table == NULL && tag - nodes->tags[0] == nodes->count - 1;
    return is_in_step ? TT_OK : hash_tags(nodes, error);
}

int64_t tt_node_tags_find(const tt_node_tags *nodes, int64_t tag)
{
    if (nodes->table != NULL) {
        return *find_slot(nodes, tag) - 1;
    }
    const bool is_there =
        nodes->count > 0 && tag >= nodes->tags[0] && tag - nodes->tags[0] < nodes->count;
    return is_there ? tag - nodes->tags[0] : -1;
}

void tt_node_tags_free(tt_node_tags *nodes)
{
    free(nodes->tags);
    free(nodes->table);
}
