#include "io/fingerprint.h"

#include "io/core.h"
#include "io/results/rows.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

enum { SAMPLES = 64, SAMPLE_BYTES = 16384, SAMPLE_BINS = 64 };

/* The hash is FNV-1a. */
#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)

static uint64_t hash_more(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t n = 0; n < size; n++) {
        hash = (hash ^ ((const unsigned char *)bytes)[n]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

tt_status tt_fingerprint_file(const char *path, uint64_t *fingerprint, tt_error *error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const int64_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    const int64_t step = tt_max(SAMPLE_BYTES, size / SAMPLES);
    *fingerprint = hash_more(EMPTY_HASH, &size, sizeof size);
    int64_t length = size;
    for (int64_t start = 0; start < size && length >= 0; start += step) {
        char sample[SAMPLE_BYTES];
        length = pread(file, sample, sizeof sample, start);
        *fingerprint = hash_more(*fingerprint, sample, tt_max(length, 0));
    }
    const tt_status status =
        length < 0 ? TT_FAIL(error, TT_BAD_INPUT, "%s: cannot read: %s", path, strerror(errno))
                   : TT_OK;
    if (file >= 0) {
        close(file);
    }
    return status;
}

tt_status tt_fingerprint_tally(tt_tally *tally, uint64_t *fingerprint, tt_error *error)
{
    tt_counts counts;
    TT_TRY(tt_tally_counts(tally, &counts, error));
    int64_t bins[SAMPLE_BINS];
    int64_t count = 0;
    TT_TRY(tt_tally_scored_bins(tally, 0, SAMPLE_BINS, bins, &count, error));
    *fingerprint = hash_more(EMPTY_HASH, &counts.histories, sizeof counts.histories);
    *fingerprint = hash_more(*fingerprint, &counts.segments, sizeof counts.segments);
    *fingerprint = hash_more(*fingerprint, bins, count * sizeof *bins);
    for (int64_t n = 0; n < count; n++) {
        double mean[1 + TT_MAX_RESPONSES];
        TT_TRY(tt_tally_read_bins(tally, 1, &bins[n], mean, NULL, error));
        const float rounded = (float)mean[0];
        *fingerprint = hash_more(*fingerprint, &rounded, sizeof rounded);
    }
    return TT_OK;
}

tt_status tt_fingerprint_result(const char *path, uint64_t *fingerprint, tt_error *error)
{
    tt_rows rows = {.path = path};
    tt_status status = tt_rows_open_hdf5(&rows, error);
    *fingerprint = TT_NO_SCORES;
    while (status == TT_OK && (status = tt_rows_next(&rows, error)) == TT_OK && !rows.ended) {
        int exponent = 0;
        const float rounded = (float)frexp(*tt_rows_score(&rows, 0), &exponent);
        *fingerprint = hash_more(*fingerprint, rows.row, TT_ROW_CENTRE * sizeof *rows.row);
        *fingerprint = hash_more(*fingerprint, &rounded, sizeof rounded);
        *fingerprint = hash_more(*fingerprint, &exponent, sizeof exponent);
    }
    tt_rows_close(&rows);
    return status;
}
