/* Works out how a table was saved from its first block. */
#ifndef TT_IO_TEXT_LAYOUT_H
#define TT_IO_TEXT_LAYOUT_H

#include "io/text/table.h"

/* Sets the header, separator, columns and decimal mark, and moves on to the first row. */
tt_status tt_table_find_layout(tt_table *table, const char *const *known_names, tt_error *error);
/* The numbers in a line, at the separator that gives most. */
int tt_count_numbers(tt_span line);

#endif
