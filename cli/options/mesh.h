/* The options that describe a mesh. */
#ifndef TT_CLI_OPTIONS_MESH_H
#define TT_CLI_OPTIONS_MESH_H

#include "cli/command.h"

extern const option_row mesh_rows[];

tt_status mesh_from_options(const command_line *line, tt_mesh **mesh, tt_error *error);
/* Reads a given option's E0,E1,... as `count` bins. Free `edges` whatever the outcome. */
tt_status option_edges(const command_line *line, const char *name, double **edges, int64_t *count,
                       tt_error *error);

#endif
