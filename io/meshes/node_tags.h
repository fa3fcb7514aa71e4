/* Finds a vertex by its tag. Tags may be sparse, and in any order. */
#ifndef TT_IO_MESHES_NODE_TAGS_H
#define TT_IO_MESHES_NODE_TAGS_H

#include "tracktally.h"

/* Start from zeros. */
typedef struct tt_node_tags {
    int64_t count, capacity;
    int64_t *tags;  /* by vertex */
    int64_t hashed; /* how many are in the table, which is not needed while tags rise by 1 */
    int bits;       /* of the table's size */
    int32_t *table; /* vertices plus 1 */
} tt_node_tags;

/* Gives the next vertex a tag that is not negative, and that no other has. */
tt_status tt_node_tags_add(tt_node_tags *nodes, int64_t tag, tt_error *error);
/* -1 if no vertex has the tag. */
int64_t tt_node_tags_find(const tt_node_tags *nodes, int64_t tag);
void tt_node_tags_free(tt_node_tags *nodes);

#endif
