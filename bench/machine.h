/* What the measurements ran on. */
#ifndef TT_BENCH_MACHINE_H
#define TT_BENCH_MACHINE_H

#include "core/qualifiers.h"

#include <stdbool.h>

enum { MACHINE_TEXT = 256 };

typedef struct machine_info {
    /* $TRACKTALLY_MACHINE, else a short name of the GPU or, with none in use, of the CPU.
     * Letters, digits, '-' and '_' only, so it is safe as a folder's name. */
    char name[MACHINE_TEXT];
    char cpu[MACHINE_TEXT], gpu[MACHINE_TEXT], driver[MACHINE_TEXT];
    int threads;
    double memory_bytes, gpu_memory_bytes; /* the host's is what this process may use */
    bool has_gpu;
} machine_info;

TT_BEGIN_C
machine_info machine_describe(void);
/* Fills in the fields about the GPU. */
void machine_describe_gpu(machine_info *machine);
TT_END_C

#endif
