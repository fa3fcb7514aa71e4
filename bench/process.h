/* Running another program, without a shell. */
#ifndef TT_BENCH_PROCESS_H
#define TT_BENCH_PROCESS_H

#include <stdio.h>

typedef struct process {
    const char *const *arguments;   /* ends with NULL; the first is looked up in PATH */
    const char *folder;             /* NULL: ours */
    FILE *input, *output, *message; /* NULL: /dev/null */
} process;

/* Waits for the program. Returns its exit status, or -1 if it did not start or was killed. */
int process_run(const process *program);

#endif
