/* The benchmark's command line. */
#ifndef TT_BENCH_OPTIONS_H
#define TT_BENCH_OPTIONS_H

#include "bench/session.h"

typedef struct options {
    const char *workloads, *kernels, *cases; /* NULL: all */
    const char *root, *machine;
    int64_t histories; /* 0: by the machine */
    bool cpu_only, help;
    int operand_count;
    char **operands;
} options;

tt_status options_parse(int argc, char **argv, options *given, tt_error *error);
/* Checks the names of workloads, kernels, cases and studies, and marks the chosen studies. */
tt_status options_choose(const options *given, bool chosen[STUDY_COUNT], tt_error *error);
void options_print_help(void);

#endif
