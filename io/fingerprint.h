/* Numbers that tell one set of tracks from another, whatever their files are called. */
#ifndef TT_IO_FINGERPRINT_H
#define TT_IO_FINGERPRINT_H

#include "tracktally.h"

/* From the size and evenly spread samples, so that it costs the same for a file of any size. */
tt_status tt_fingerprint_file(const char *path, uint64_t *fingerprint, tt_error *error);
/* From the counts and the first scored bins, in single precision to leave out rounding. */
tt_status tt_fingerprint_tally(tt_tally *tally, uint64_t *fingerprint, tt_error *error);
/* Likewise from all scored bins of an HDF5 result. TT_NO_SCORES if it has none. */
tt_status tt_fingerprint_result(const char *path, uint64_t *fingerprint, tt_error *error);
#define TT_NO_SCORES UINT64_C(1)

#endif
