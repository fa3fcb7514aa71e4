/* The header of a Geant4 ntuple, which is a comment for each column: "#column double x". */
#ifndef TT_IO_TEXT_NTUPLE_H
#define TT_IO_TEXT_NTUPLE_H

#include "io/text/table.h"

/* If the leading comments are such a header, sets the table's layout, but for the decimal mark. */
tt_status tt_table_read_ntuple(tt_table *table, tt_error *error);

#endif
