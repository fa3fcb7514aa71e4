/* Large blocks of bytes in host, pinned or device memory. */
#ifndef TT_CORE_MEMORY_H
#define TT_CORE_MEMORY_H

#include "core/qualifiers.h"
#include "tracktally.h"

/* Start from zeros and set `memory`. */
typedef struct tt_block {
    tt_memory memory;
    void *data;
    size_t bytes;
} tt_block;

TT_BEGIN_C
/* Keeps a block that is large enough, contents and all, and replaces any other by zeros.
 * Host pages cost nothing until they are written. */
tt_status tt_block_reserve(tt_block *block, size_t bytes, void *stream, tt_error *error);
void tt_block_free(tt_block *block);
/* Says that a host block will be used throughout and at random, which large pages speed up. */
void tt_block_expect_dense_use(const tt_block *block);
tt_status tt_memory_clear(tt_memory memory, void *data, size_t bytes, void *stream,
                          tt_error *error);
/* Copies in stream order, and waits. */
tt_status tt_memory_copy(tt_memory to_memory, void *to, tt_memory from_memory, const void *from,
                         size_t bytes, void *stream, tt_error *error);
/* The machine's memory or, if lower, the limit of the process's container. */
size_t tt_host_memory(void);
/* The most that could be allocated: the host's memory, or what is free of the device's. */
tt_status tt_memory_available(tt_memory memory, size_t *bytes, tt_error *error);
TT_END_C

#endif
