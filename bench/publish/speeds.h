/* The speeds in the tables of the kernels and tallies studies. */
#ifndef TT_BENCH_PUBLISH_SPEEDS_H
#define TT_BENCH_PUBLISH_SPEEDS_H

#include "bench/table.h"

/* Crossings a second on a workload, or NaN. `tally` is a case, or NULL in a table with none. */
double speed_of(const table *rows, const char *tally, const char *input, const char *kernel);
/* What cuda-track's speed is quoted against: the faster of the plain GPU kernels in the table. */
double plain_gpu_speed(const table *rows, const char *tally, const char *input);
/* The rows that disagree with `sequential`. */
int count_wrong(const table *rows);

/* By kernel and workload. */
void print_headline(const table *kernels, bool markdown, FILE *file);
/* By case, kernel and workload, in Markdown. */
void print_tally_speeds(const table *tallies, FILE *file);

#endif
