/* The strength of a fixed source, from the checks of an audit. */
#ifndef TT_IO_TRACKS_AUDIT_STRENGTH_H
#define TT_IO_TRACKS_AUDIT_STRENGTH_H

#include "io/tracks/audit_check.h"

tt_status tt_infer_strength(const tt_check *checks, int32_t check_count, double *strength,
                            tt_error *error);

#endif
