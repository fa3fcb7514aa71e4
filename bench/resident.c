/* The system's own record of the peak covers all earlier studies, so a thread watches instead. */
#include "bench/resident.h"

#include "core/error.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MICROSECONDS_BETWEEN_LOOKS = 2000 };

typedef struct watch {
    atomic_bool is_over;
    double peak;
} watch;

static double resident_bytes(void)
{
    char line[256] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (file == NULL) {
        return NAN;
    }
    const char *second = fgets(line, sizeof line, file) != NULL ? strchr(line, ' ') : NULL;
    fclose(file);
    return second != NULL ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : NAN;
}

static void *keep_watch(void *context)
{
    watch *own = context;
    for (bool last = false; !last; usleep(MICROSECONDS_BETWEEN_LOOKS)) {
        last = own->is_over;
        own->peak = fmax(own->peak, resident_bytes());
    }
    return NULL;
}

tt_status task_lap_and_growth(const task *work, lap *result, double *bytes, tt_error *error)
{
    malloc_trim(0); /* or the work would reuse pages that already count */
    const double before = resident_bytes();
    watch seen = {false, before};
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, keep_watch, &seen) != 0) {
        return TT_FAIL(error, TT_NO_RESOURCE, "cannot start a thread");
    }
    const tt_status status = task_lap(work, result, error);
    seen.is_over = true;
    pthread_join(watcher, NULL);
    *bytes = seen.peak - before;
    return status;
}
