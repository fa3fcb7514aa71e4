#include "core/memory.h"

#include "core/cgroup.h"
#include "core/device.h"
#include "core/error.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

tt_status tt_block_reserve(tt_block *block, size_t bytes, void *stream, tt_error *error)
{
    if (bytes <= block->bytes) {
        return TT_OK;
    }
    tt_block_free(block);
    if (block->memory == TT_HOST) {
        void *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (data == MAP_FAILED) {
            return TT_FAIL(error, TT_NO_RESOURCE, "out of memory: %.3g GB more is needed",
                           (double)bytes * 1e-9);
        }
        *block = (tt_block){TT_HOST, data, bytes};
        return TT_OK;
    }
    TT_TRY(tt_device_allocate(block->memory, bytes, &block->data, error));
    block->bytes = bytes;
    return tt_memory_clear(block->memory, block->data, bytes, stream, error);
}

void tt_block_free(tt_block *block)
{
    if (block->memory != TT_HOST) {
        tt_device_release(block->memory, block->data);
    } else if (block->data != NULL) {
        munmap(block->data, block->bytes);
    }
    *block = (tt_block){.memory = block->memory};
}

void tt_block_expect_dense_use(const tt_block *block)
{
    if (block->memory == TT_HOST && block->data != NULL) {
        madvise(block->data, block->bytes, MADV_HUGEPAGE);
    }
}

tt_status tt_memory_clear(tt_memory memory, void *data, size_t bytes, void *stream, tt_error *error)
{
    if (memory == TT_DEVICE) {
        return tt_device_clear(data, bytes, stream, error);
    }
    memset(data, 0, bytes);
    return TT_OK;
}

tt_status tt_memory_copy(tt_memory to_memory, void *to, tt_memory from_memory, const void *from,
                         size_t bytes, void *stream, tt_error *error)
{
    if (bytes == 0) {
        return TT_OK;
    }
    if (to_memory == TT_DEVICE || from_memory == TT_DEVICE) {
        return tt_device_copy(to, from, bytes, stream, error);
    }
    memcpy(to, from, bytes);
    return TT_OK;
}

size_t tt_host_memory(void)
{
    static atomic_size_t known; /* reading the limit takes longer than a small call's scoring */
    if (known == 0) {
        const size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
        const size_t limit = tt_cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
        known = limit < installed ? limit : installed;
    }
    return known;
}

tt_status tt_memory_available(tt_memory memory, size_t *bytes, tt_error *error)
{
    if (memory == TT_DEVICE) {
        return tt_device_free_bytes(bytes, error);
    }
    *bytes = tt_host_memory();
    return TT_OK;
}
