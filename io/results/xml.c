#include "io/results/xml.h"

#include <jansson.h>
#include <string.h>

bool tt_xml_allows(const char *text)
{
    json_t *string = json_string(text); /* only made from valid UTF-8 */
    bool allowed = string != NULL;
    json_decref(string);
    for (; *text; text++) {
        allowed &= (unsigned char)*text >= ' ';
    }
    return allowed;
}

void tt_xml_write(tt_output *output, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text)) {
            tt_output_print(output, "&#%d;", *text);
        } else {
            tt_output_write(output, text, 1);
        }
    }
}
