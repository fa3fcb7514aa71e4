/* What is made from a report's CSV files alone. */
#ifndef TT_BENCH_PUBLISH_PUBLISH_H
#define TT_BENCH_PUBLISH_PUBLISH_H

#include "bench/report.h"

/* Reads folder/name.csv. A missing file gives an empty table. Free it whatever the outcome. */
tt_status table_load(table *rows, const char *folder, const char *name, tt_error *error);
/* Writes aligned columns, for a terminal or as Markdown. */
void table_print(const table *rows, bool markdown, FILE *file);

/* The opening of a report, in Markdown. The tables are those studies', and may be empty. */
void print_findings(const table *kernels, const table *tallies, const table *one_thread,
                    FILE *file);
void print_workloads(FILE *file);

/* Draws the plots, or says how to if there is no gnuplot, and writes README.md. */
tt_status publish_report(const report *folders, tt_error *error);

/* The tables and picture of the project's README, in Markdown. Refuses a report with wrong rows. */
tt_status print_front_page(const report *folders, FILE *file, tt_error *error);

/* Prints the figures of two result folders side by side. */
tt_status compare_reports(const char *first, const char *second, FILE *file, tt_error *error);

#endif
