#include "bench/probes.h"
#include "bench/scramble.h"
#include "bench/session.h"
#include "core/device.h"
#include "core/error.h"

#include <omp.h>
#include <stdlib.h>

enum { IN_CACHE = 1 << 20, IN_DRAM = 1 << 27, TO_COPY = 1 << 25 };

/* One processor's probes. */
typedef struct processor {
    const char *prefix;
    bool is_gpu;
    tt_status (*atomics)(void *context, tt_error *error);
    tt_status (*reading)(void *context, tt_error *error);
    int64_t adds; /* in one run of the cache probe; the slower ones get fewer */
    double *values;
} processor;

static tt_status probe_cpu_atomics(void *context, tt_error *error)
{
    (void)error;
    const probe work = *(const probe *)context;
#pragma omp parallel
    {
        uint64_t state = scramble(omp_get_thread_num(), 63);
#pragma omp for
        for (int64_t n = 0; n < work.count; n++) {
            double *value = &work.values[probe_place(&work, &state)];
#pragma omp atomic
            *value += 1;
        }
    }
    return TT_OK;
}

static tt_status probe_cpu_reading(void *context, tt_error *error)
{
    (void)error;
    const probe *work = context;
    const int64_t part = work->size / 8;
    double sum = 0;
    /* Eight streams at once, as a kernel reads the segments' arrays. */
#pragma omp parallel for simd reduction(+ : sum)
    for (int64_t n = 0; n < part; n++) {
        const double *v = &work->values[n];
        sum += (v[0] + v[part] + v[2 * part] + v[3 * part]) +
               (v[4 * part] + v[5 * part] + v[6 * part] + v[7 * part]);
    }
    work->values[0] = sum;
    return TT_OK;
}

static tt_status probe_copying(void *context, tt_error *error)
{
    const probe *work = context;
    return tt_device_copy(work->values, work->source, work->size * sizeof(double), NULL, error);
}

/* Records and returns operations per second or, for a probe with no count, bytes per second. */
static double measure(session *bench, const processor *unit, const char *name,
                      tt_status (*run)(void *context, tt_error *error), probe work)
{
    work.values = unit->values;
    timing time;
    tt_error error;
    const task job = {NULL, run, &work, .on_gpu = unit->is_gpu};
    if (!session_check(bench, name, task_time(&job, NULL, 5, &time, &error), &error)) {
        return 0;
    }
    const double rate = (double)(work.count > 0 ? work.count : 8 * work.size) / time.seconds;
    session_row(bench, &ceilings_study, "%s%s\t%.4g\t%s\t%.2g", unit->prefix, name, rate,
                work.count > 0 ? "adds/s" : "bytes/s", time.spread);
    return rate;
}

static ceilings measure_processor(session *bench, const processor *unit)
{
    ceilings found;
    found.atomics_in_cache = measure(bench, unit, "atomics_in_cache", unit->atomics,
                                     (probe){.size = IN_CACHE, .count = unit->adds});
    measure(bench, unit, "atomics_in_dram", unit->atomics,
            (probe){.size = IN_DRAM, .count = unit->adds / 4});
    measure(bench, unit, "atomics_on_one_address", unit->atomics,
            (probe){.size = 1, .count = unit->adds / 64});
    found.memory_bandwidth =
        measure(bench, unit, "memory_bandwidth", unit->reading, (probe){.size = IN_DRAM});
    return found;
}

static tt_status measure_gpu(session *bench, void **values, void **pinned, tt_error *error)
{
    TT_TRY(tt_device_allocate(TT_DEVICE, IN_DRAM * sizeof(double), values, error));
    TT_TRY(tt_device_clear(*values, IN_DRAM * sizeof(double), NULL, error));
    const processor gpu = {"", true, probe_gpu_atomics, probe_gpu_reading, 1 << 29, *values};
    bench->gpu = measure_processor(bench, &gpu);

    TT_TRY(tt_device_allocate(TT_PINNED, TO_COPY * sizeof(double), pinned, error));
    TT_TRY(tt_device_copy(*pinned, *values, TO_COPY * sizeof(double), NULL, error));
    bench->host_to_device = measure(bench, &gpu, "host_to_device", probe_copying,
                                    (probe){.size = TO_COPY, .source = *pinned});
    return TT_OK;
}

static tt_status measure_cpu(session *bench, tt_error *error)
{
    double *values = malloc(IN_DRAM * sizeof *values);
    if (values == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
#pragma omp parallel for
    for (int64_t n = 0; n < IN_DRAM; n++) {
        values[n] = 1; /* untouched pages would all be one page of zeros */
    }
    const processor cpu = {bench->machine.has_gpu ? "cpu_" : "",
                           false,
                           probe_cpu_atomics,
                           probe_cpu_reading,
                           1 << 23,
                           values};
    bench->cpu = measure_processor(bench, &cpu);
    free(values);
    return TT_OK;
}

static void run(session *bench)
{
    tt_error error;
    if (bench->machine.has_gpu) {
        void *values = NULL;
        void *pinned = NULL;
        session_check(bench, "ceilings", measure_gpu(bench, &values, &pinned, &error), &error);
        tt_device_release(TT_DEVICE, values);
        tt_device_release(TT_PINNED, pinned);
    }
    session_check(bench, "ceilings", measure_cpu(bench, &error), &error);
}

const study ceilings_study = {.name = "ceilings",
                              .summary =
                                  "The speed of bare atomic adds, reads and copies on this machine",
                              .header = "name\tvalue\tunit\tspread",
                              .keys = 1,
                              .figure = "value",
                              .run = run};
