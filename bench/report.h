/* A machine's report: CSV files in results/MACHINE and pictures in plots/MACHINE. */
#ifndef TT_BENCH_REPORT_H
#define TT_BENCH_REPORT_H

#include "bench/table.h"

#include <limits.h>

typedef struct report {
    const char *root; /* the folder that holds results/ and plots/ */
    const char *machine;
} report;

/* Defines `const char name[]` as the text of a file of the project, so that an installed program
 * needs none beside it. The object must depend on the file in make. */
#define EMBED_TEXT(name, path)                                                                     \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");        \
    extern const char(name)[] __attribute__((visibility("hidden")))

/* ROOT/area/MACHINE/name + extension. */
void report_path(const report *folders, const char *area, const char *name, const char *extension,
                 char path[PATH_MAX]);

/* A file that appears whole or not at all. */
typedef struct report_file {
    FILE *stream;
    char path[PATH_MAX], draft[PATH_MAX];
} report_file;

/* Opens a draft of `file->path`, making its folders. */
tt_status report_file_open(report_file *file, tt_error *error);
/* Closes the draft, and puts it in place if `status`, which it passes on, is TT_OK. */
tt_status report_file_close(report_file *file, tt_status status, tt_error *error);

/* Writes results/MACHINE/name.csv. */
tt_status report_save(const report *folders, const char *name, const table *rows, tt_error *error);

bool report_can_plot(void);
/* Runs plots/style.gp and then `script` in results/MACHINE, to draw plots/MACHINE/name.png. */
tt_status report_plot(const report *folders, const char *name, const char *script, tt_error *error);

#endif
