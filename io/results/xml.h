/* Users' text inside XML. */
#ifndef TT_IO_RESULTS_XML_H
#define TT_IO_RESULTS_XML_H

#include "io/output.h"

/* Whether XML can hold the text: UTF-8 without control characters. */
bool tt_xml_allows(const char *text);
/* Writes text as part of an attribute's value. */
void tt_xml_write(tt_output *output, const char *text);

#endif
