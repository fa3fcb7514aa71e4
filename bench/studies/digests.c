/* Exact results on a small input that is the same on every machine, so digests are too. */
#include "bench/session.h"
#include "core/error.h"
#include "core/numbers.h"

#include <inttypes.h>
#include <string.h>

enum { BATCHES = 2, CHUNK = 1 << 14 };

/* FNV-1a over the word's bytes, lowest first. */
static uint64_t absorb(uint64_t digest, uint64_t word)
{
    for (int byte = 0; byte < 8; byte++) {
        digest = (digest ^ (word >> (8 * byte) & 0xff)) * UINT64_C(0x100000001b3);
    }
    return digest;
}

static tt_status digest_of(tt_tally *tally, uint64_t *digest, tt_error *error)
{
    int64_t bins[CHUNK];
    double mean[CHUNK];
    double deviation[CHUNK];
    *digest = UINT64_C(0xcbf29ce484222325);
    for (int64_t next = 0, count = CHUNK; count == CHUNK;) {
        TT_TRY(tt_tally_scored_bins(tally, next, CHUNK, bins, &count, error));
        TT_TRY(tt_tally_read_bins(tally, count, bins, mean, deviation, error));
        for (int64_t n = 0; n < count; n++) {
            *digest = absorb(absorb(absorb(*digest, bins[n]), tt_bits_of(mean[n])),
                             tt_bits_of(deviation[n]));
            next = bins[n] + 1;
        }
    }
    return TT_OK;
}

static tt_status score_batches(const tracks *loaded, tt_tally *tally, uint64_t *digest,
                               tt_error *error)
{
    /* A thread-per-voxel kernel takes voxels times segments. */
    const int64_t histories = workload_is_big(&loaded->input) ? 30 : 1000;
    for (int batch = 0; batch < BATCHES; batch++) {
        TT_TRY(tt_tally_run(tally, loaded->walk, batch * histories, histories, error));
        TT_TRY(tt_tally_end_batch(tally, histories, error));
    }
    return digest_of(tally, digest, error);
}

static tt_status digest_kernel(const tracks *loaded, const char *kernel, uint64_t *digest,
                               tt_error *error)
{
    const tt_tally_options options = {
        .mesh = loaded->mesh,
        .kernel = kernel,
        .exact = true,
        .storage = workload_is_big(&loaded->input) ? TT_STORAGE_SPARSE : TT_STORAGE_DENSE};
    tt_tally *tally = NULL;
    TT_TRY(tt_tally_create(&options, &tally, error));
    const tt_status status = score_batches(loaded, tally, digest, error);
    tt_tally_destroy(tally);
    return status;
}

static bool record(session *bench, const char *kernel, uint64_t *digest)
{
    tt_error error;
    if (!session_check(bench, kernel, digest_kernel(&bench->loaded, kernel, digest, &error),
                       &error)) {
        return false;
    }
    session_row(bench, &digests_study, "%s\t%s\t%016" PRIx64, bench->loaded.input.name, kernel,
                *digest);
    return true;
}

static void digest_workload(session *bench)
{
    uint64_t expected = 0;
    if (!record(bench, "sequential", &expected)) {
        return;
    }
    for (int index = 0; index < tt_kernel_count(); index++) {
        const tt_kernel_info kernel = tt_kernel_describe(index);
        uint64_t digest = 0;
        if (strcmp(kernel.name, "sequential") != 0 && session_can_run(bench, &kernel) &&
            record(bench, kernel.name, &digest) && digest != expected) {
            session_fail(bench, 1, "the exact result of %s on %s is not that of sequential",
                         kernel.name, bench->loaded.input.name);
        }
    }
}

static void run(session *bench)
{
    for (int index = 0; index < WORKLOAD_COUNT; index++) {
        if (list_has(bench->workload_list, workloads[index].name) &&
            session_load(bench, &workloads[index], 1)) {
            digest_workload(bench);
        }
    }
}

const study digests_study = {
    .name = "digests",
    .summary = "Digests of exact results, deviations included: one for each workload",
    .header = "workload\tkernel\tdigest",
    .keys = 2,
    .figure = "digest",
    .run = run};
