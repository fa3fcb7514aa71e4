/* The studies. Each is a CSV file and, if it has a script, a plot of the same name. */
#ifndef TT_BENCH_STUDY_H
#define TT_BENCH_STUDY_H

#include <stdbool.h>

struct session;

typedef struct study {
    const char *name, *summary;
    const char *header; /* parted by tabs */
    int keys;           /* the number of leading columns that tell rows apart */
    const char
        *figure; /* the column that reports are compared by; NULL: rows are not shown either */
    const char *script;        /* for gnuplot */
    bool longer;               /* part of `make studies`, not of `make bench` */
    const struct study *needs; /* an earlier study, whose run this one uses */
    void (*run)(struct session *bench);
    /* Called with each chosen workload loaded, so that studies share its tracks and references. */
    void (*on_workload)(struct session *bench, int workload_index);
} study;

extern const study ceilings_study, kernels_study, tallies_study, one_thread_study, tet_setup_study,
    shares_study, agreement_study, transfer_study, digests_study, voxels_study, mfp_study,
    histories_study, flux_study, ablation_study, threads_study, collector_study, robustness_study,
    sparse_study, layout_study, statistics_study, files_study, ranks_study;

enum { STUDY_COUNT = 22 };
/* In the order that they run and, but for the ceilings, are reported in. */
extern const study *const studies[STUDY_COUNT];

int study_index(const study *which);

#endif
