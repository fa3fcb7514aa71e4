/* Files that appear whole or not at all: written beside the target, then renamed over it. */
#ifndef TT_IO_OUTPUT_H
#define TT_IO_OUTPUT_H

#include "tracktally.h"

#include <stdio.h>

/* A link is followed, and stays a link. A device or a pipe cannot be replaced: it is written in
 * place. */
typedef struct tt_output {
    char *path;      /* as the caller gave it, for messages */
    char *target;    /* the file to replace; NULL if written in place */
    char *temporary; /* the name of the bytes until then, if they have one */
    FILE *stream;
    int failure; /* errno of the first write that failed, else 0 */
} tt_output;

/* Whether `path` ends in `extension` (with its dot), in any letter case. */
bool tt_has_extension(const char *path, const char *extension);
/* Fails where tt_output_open would, and leaves nothing behind. */
tt_status tt_output_check(const char *path, tt_error *error);
/* End every output with tt_output_close, also after a failure here. */
tt_status tt_output_open(tt_output *output, const char *path, tt_error *error);
/* These two only note a failure, which the next three report. */
void tt_output_write(tt_output *output, const void *bytes, size_t size);
void tt_output_print(tt_output *output, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
tt_status tt_output_status(const tt_output *output, tt_error *error);
/* Puts all bytes on the disk, still under the temporary name. */
tt_status tt_output_finish(tt_output *output, tt_error *error);
/* Finishes, if that is still to do, and gives the file its name. */
tt_status tt_output_commit(tt_output *output, tt_error *error);
/* Frees the output, and removes its file unless it was committed. Accepts one of all zeros. */
void tt_output_close(tt_output *output);

#endif
