/* The header of a Geant4 ntuple, which is a comment for each column: "#column double x". */
#ifndef TT_IO_TEXT_NTUPLE_H
#define TT_IO_TEXT_NTUPLE_H

#include "io/text/table.h"

/* If the leading comments are such a header, sets the table's columns and separator. Up to line
 * `title_lines`, other text may stand above it. */
tt_status tt_table_read_ntuple(tt_table *table, int64_t title_lines, tt_error *error);
bool tt_is_ntuple_title(tt_span line);
/* The files of threads may be joined, if each header declares the same columns. */
tt_status tt_ntuple_check_comment(tt_table *table, const tt_line *line, tt_error *error);

#endif
