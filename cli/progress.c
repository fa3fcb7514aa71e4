#include "cli/progress.h"

#include "cli/ranks/ranks.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.2
#define ERASE_LINE "\r\033[K"

static struct {
    double first_time, first_done; /* the estimate of the time left counts from the first report */
    double last_time;
    const char *unit; /* of that report; another starts the estimate afresh */
    bool is_drawn;
} bar;

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool progress_is_watched(void)
{
    return rank_index() == 0 && isatty(STDERR_FILENO);
}

void progress_show(double done, double total, const char *unit)
{
    const double now = clock_seconds();
    if (bar.unit == NULL || strcmp(bar.unit, unit) != 0) {
        bar.unit = unit;
        bar.first_time = now;
        bar.first_done = done;
    }
    if (now - bar.last_time < REDRAW_SECONDS || !progress_is_watched()) {
        return;
    }
    bar.last_time = now;
    bar.is_drawn = true;
    fprintf(stderr, ERASE_LINE "%.0f", done);
    if (total <= 0) {
        fprintf(stderr, " %s", unit);
        return;
    }
    fprintf(stderr, " of %.0f %s (%.0f%%)", total, unit, 100 * done / total);
    if (done > bar.first_done) {
        fprintf(stderr, ", %.0f s left",
                (now - bar.first_time) * (total - done) / (done - bar.first_done));
    }
}

void progress_clear(void)
{
    if (bar.is_drawn) {
        fputs(ERASE_LINE, stderr);
        bar.is_drawn = false;
    }
}
