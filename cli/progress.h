/* The clock, and the line that shows progress on a terminal. */
#ifndef TT_CLI_PROGRESS_H
#define TT_CLI_PROGRESS_H

#include <stdbool.h>

/* Seconds since some fixed moment. */
double clock_seconds(void);

/* Whether anyone would see progress. */
bool progress_is_watched(void);
/* Redraws the line, a few times a second at most. `total` is 0 if it is unknown.
 * `unit` must stay valid. */
void progress_show(double done, double total, const char *unit);
/* Wipes the line, to make way for a message. */
void progress_clear(void);

#endif
