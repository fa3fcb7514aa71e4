/* After the HDF5 File Format Specification, sections II.A and IV.A. */
#include "io/hdf5_direct.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A dataset's values and the rest of its header mostly lie near the header's start, on either side,
 * so one system call serves them all. */
enum { WINDOW_BYTES = 16 << 10, LOOK_BACK = 2 << 10 };
enum { HEADER_BYTES = 256 << 10, MAX_CHUNKS = 8, ADDRESS_BYTES = 8, CHECKSUM_BYTES = 4 };

enum {
    NIL = 0,
    DATASPACE = 1,
    DATATYPE = 3,
    OLD_FILL_VALUE = 4,
    FILL_VALUE = 5,
    LAYOUT = 8,
    ATTRIBUTE = 12,
    CONTINUATION = 16,
    MODIFICATION_TIME = 18,
    ATTRIBUTE_INFO = 21
};

struct tt_direct_file {
    int descriptor;
    uint64_t window_start, window_size;
    uint8_t window[WINDOW_BYTES];
    uint8_t header[HEADER_BYTES]; /* the chunks of the open dataset's, end to end */
};

typedef struct header {
    bool is_version_2, counts_messages;
    int chunk_count;
    struct {
        uint64_t address, size;
    } chunks[MAX_CHUNKS];
} header;

/* Once too much has been taken, `data` is NULL, and all that follows is empty or 0. */
static tt_bytes take_bytes(tt_bytes *from, size_t size)
{
    if (from->data == NULL || size > from->size) {
        return *from = (tt_bytes){0};
    }
    const tt_bytes taken = {from->data, size};
    *from = (tt_bytes){from->data + size, from->size - size};
    return taken;
}

static uint64_t take_number(tt_bytes *from, size_t size)
{
    const tt_bytes bytes = take_bytes(from, size);
    uint64_t number = 0;
    for (size_t at = 0; at < bytes.size; at++) {
        number |= (uint64_t)bytes.data[at] << 8 * at;
    }
    return number;
}

static bool holds(tt_bytes bytes, const void *data, size_t size)
{
    return bytes.data != NULL && bytes.size == size && memcmp(bytes.data, data, size) == 0;
}

static bool is_in_window(const tt_direct_file *file, uint64_t address, uint64_t size)
{
    const uint64_t offset = address - file->window_start;
    return offset <= file->window_size && size <= file->window_size - offset;
}

/* The bytes from an address on: `wanted` or more, unless the file ends. */
static tt_bytes look_at(tt_direct_file *file, uint64_t address, uint64_t wanted)
{
    if (!is_in_window(file, address, wanted)) {
        file->window_start = address > LOOK_BACK ? address - LOOK_BACK : 0;
        const ssize_t size =
            pread(file->descriptor, file->window, WINDOW_BYTES, (off_t)file->window_start);
        file->window_size = size > 0 ? (uint64_t)size : 0;
    }
    tt_bytes bytes = {file->window, file->window_size};
    take_bytes(&bytes, address - file->window_start);
    return bytes;
}

static bool copy(const tt_direct_file *file, uint64_t address, uint64_t size, void *to)
{
    if (is_in_window(file, address, size)) {
        memcpy(to, file->window + (address - file->window_start), size);
        return true;
    }
    return pread(file->descriptor, to, size, (off_t)address) == (ssize_t)size;
}

/* Addresses must count from the file's start, and take eight bytes, as must sizes. */
static bool has_usual_superblock(tt_direct_file *file)
{
    tt_bytes bytes = look_at(file, 0, 1);
    const bool is_hdf5 = holds(take_bytes(&bytes, 8), "\211HDF\r\n\032\n", 8);
    const uint64_t version = take_number(&bytes, 1);
    take_bytes(&bytes, version == 0 ? 4 : 0);
    const bool has_wide_numbers = holds(take_bytes(&bytes, 2), "\10\10", 2);
    take_bytes(&bytes, version == 0 ? 9 : 1);
    const uint64_t base = take_number(&bytes, ADDRESS_BYTES);
    return is_hdf5 && (version == 0 || version == 2 || version == 3) && has_wide_numbers &&
           base == 0;
}

tt_direct_file *tt_direct_open(const char *path)
{
    tt_direct_file *file = malloc(sizeof *file);
    if (file == NULL) {
        return NULL;
    }
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    file->window_start = file->window_size = 0;
    if (file->descriptor < 0 || !has_usual_superblock(file)) {
        tt_direct_close(file);
        return NULL;
    }
    return file;
}

void tt_direct_close(tt_direct_file *file)
{
    if (file != NULL && file->descriptor >= 0) {
        close(file->descriptor);
    }
    free(file);
}

/* The elements of a scalar or a list; otherwise -1. */
static int64_t count_of(tt_bytes space, uint64_t least_rank)
{
    const uint64_t version = take_number(&space, 1);
    const uint64_t rank = take_number(&space, 1);
    take_bytes(&space, version == 1 ? 6 : 1);
    const bool is_known = version == 1 || (version == 2 && take_number(&space, 1) == rank);
    const uint64_t count = rank == 0 ? 1 : take_number(&space, 8);
    return is_known && rank >= least_rank && rank <= 1 && space.data != NULL && count <= INT32_MAX
               ? (int64_t)count
               : -1;
}

static bool read_layout(tt_bytes message, tt_direct_dataset *dataset)
{
    enum { CONTIGUOUS = 1 };
    const uint64_t version = take_number(&message, 1);
    const uint64_t kind = take_number(&message, 1);
    dataset->address = take_number(&message, ADDRESS_BYTES);
    dataset->size = take_number(&message, 8);
    return (version == 3 || version == 4) && kind == CONTIGUOUS && message.data != NULL;
}

static bool read_attribute(tt_bytes message, tt_direct_dataset *dataset)
{
    const uint64_t version = take_number(&message, 1);
    const bool has_shared_parts = take_number(&message, 1) != 0;
    tt_bytes sizes = take_bytes(&message, version == 3 ? 7 : 6);
    tt_bytes parts[3]; /* name, type, space */
    for (int part = 0; part < 3; part++) {
        parts[part] = take_bytes(&message, take_number(&sizes, 2));
        take_bytes(&message, version == 1 ? -parts[part].size % 8 : 0);
    }
    if (version < 1 || version > 3 || has_shared_parts || message.data == NULL ||
        dataset->attribute_count == TT_DIRECT_ATTRIBUTES) {
        return false;
    }
    const int at = dataset->attribute_count++;
    dataset->attributes[at].name = parts[0];
    dataset->attributes[at].type = parts[1];
    dataset->attributes[at].count = count_of(parts[2], 0);
    dataset->attributes[at].values = message;
    return true;
}

static bool add_chunk(header *head, uint64_t address, uint64_t size)
{
    if (head->chunk_count == MAX_CHUNKS) {
        return false;
    }
    head->chunks[head->chunk_count].address = address;
    head->chunks[head->chunk_count++].size = size;
    return true;
}

static bool read_message(uint64_t type, tt_bytes message, header *head, tt_direct_dataset *dataset)
{
    switch (type) {
    case DATASPACE:
        dataset->rows = count_of(message, 1);
        return true;
    case DATATYPE:
        dataset->type = message;
        return true;
    case LAYOUT:
        return read_layout(message, dataset);
    case ATTRIBUTE:
        return read_attribute(message, dataset);
    case CONTINUATION: {
        const uint64_t address = take_number(&message, ADDRESS_BYTES);
        return add_chunk(head, address, take_number(&message, 8)) && message.data != NULL;
    }
    default:
        return type == NIL || type == OLD_FILL_VALUE || type == FILL_VALUE ||
               type == MODIFICATION_TIME || type == ATTRIBUTE_INFO;
    }
}

static bool read_messages(tt_bytes chunk, header *head, tt_direct_dataset *dataset)
{
    enum { IS_SHARED = 2 };
    const size_t prefix_size = !head->is_version_2 ? 8 : head->counts_messages ? 6 : 4;
    while (chunk.size >= prefix_size) {
        tt_bytes prefix = take_bytes(&chunk, prefix_size);
        const uint64_t type = take_number(&prefix, head->is_version_2 ? 1 : 2);
        const tt_bytes message = take_bytes(&chunk, take_number(&prefix, 2));
        if (message.data == NULL || (take_number(&prefix, 1) & IS_SHARED) ||
            !read_message(type, message, head, dataset)) {
            return false;
        }
    }
    return true;
}

static bool read_prefix(tt_direct_file *file, uint64_t address, header *head)
{
    enum { WIDTH = 3, COUNTS_MESSAGES = 4, HAS_LIMITS = 16, HAS_TIMES = 32, USUAL_SIZE = 4 << 10 };
    tt_bytes bytes = look_at(file, address, USUAL_SIZE);
    const size_t available = bytes.size;
    tt_bytes start = take_bytes(&bytes, 5);
    head->is_version_2 = holds(start, "OHDR\2", 5);
    uint64_t size;
    if (head->is_version_2) {
        const uint64_t flags = take_number(&bytes, 1);
        head->counts_messages = flags & COUNTS_MESSAGES;
        take_bytes(&bytes, (flags & HAS_TIMES ? 16 : 0) + (flags & HAS_LIMITS ? 4 : 0));
        size = take_number(&bytes, (size_t)1 << (flags & WIDTH));
    } else {
        take_bytes(&bytes, 3);
        size = take_number(&bytes, 4);
        take_bytes(&bytes, 4);
    }
    return (head->is_version_2 || take_number(&start, 1) == 1) && bytes.data != NULL &&
           add_chunk(head, address + (available - bytes.size), size);
}

bool tt_direct_open_dataset(tt_direct_file *file, uint64_t address, tt_direct_dataset *dataset)
{
    header head = {0};
    *dataset = (tt_direct_dataset){.rows = -1};
    if (!read_prefix(file, address, &head)) {
        return false;
    }
    size_t used = 0;
    for (int at = 0; at < head.chunk_count; at++) {
        tt_bytes chunk = {file->header + used, head.chunks[at].size};
        if (chunk.size > HEADER_BYTES - used ||
            !copy(file, head.chunks[at].address, chunk.size, file->header + used)) {
            return false;
        }
        used += chunk.size;
        if (head.is_version_2 && at > 0) {
            if (!holds(take_bytes(&chunk, 4), "OCHK", 4)) {
                return false;
            }
            chunk = take_bytes(&chunk, chunk.size - CHECKSUM_BYTES);
        }
        if (!read_messages(chunk, &head, dataset)) {
            return false;
        }
    }
    return dataset->rows >= 0 && dataset->type.size > 0 && dataset->size > 0;
}

bool tt_direct_read(tt_direct_file *file, const tt_direct_dataset *dataset, void *values)
{
    return copy(file, dataset->address, dataset->size, values);
}

/* The bytes of a little-endian integer type of 32 or 64 bits; otherwise 0. */
static size_t integer_size(tt_bytes type, bool *is_signed)
{
    enum { FIXED_POINT = 0, IS_SIGNED = 8 };
    const uint64_t kind = take_number(&type, 1) & 15;
    const uint64_t flags = take_number(&type, 3);
    const uint64_t size = take_number(&type, 4);
    const uint64_t first_bit = take_number(&type, 2);
    *is_signed = flags == IS_SIGNED;
    return kind == FIXED_POINT && (flags == 0 || *is_signed) && (size == 4 || size == 8) &&
                   first_bit == 0 && take_number(&type, 2) == 8 * size
               ? size
               : 0;
}

bool tt_direct_get_integers(const tt_direct_dataset *dataset, const char *name, int64_t count,
                            int32_t *values)
{
    for (int at = 0; at < dataset->attribute_count; at++) {
        if (!holds(dataset->attributes[at].name, name, strlen(name) + 1)) {
            continue;
        }
        bool is_signed;
        const size_t size = integer_size(dataset->attributes[at].type, &is_signed);
        tt_bytes bytes = dataset->attributes[at].values;
        bool fits = size > 0 && dataset->attributes[at].count == count;
        for (int64_t n = 0; n < count && fits; n++) {
            const uint64_t number = take_number(&bytes, size);
            fits = bytes.data != NULL && (number <= INT32_MAX || (is_signed && size == 4));
            values[n] = (int32_t)number;
        }
        return fits;
    }
    return false;
}
