/* Typed reading of JSON values, with messages that name the key. */
#ifndef TT_IO_PROBLEM_JSON_H
#define TT_IO_PROBLEM_JSON_H

#include "io/core.h"

#include <jansson.h>

/* A value, NULL if it is absent, and the way to it, such as "materials[2].total". */
typedef struct tt_json {
    json_t *value;
    char key[96];
} tt_json;

#define TT_JSON_FAIL(node, error, format, ...)                                                     \
    TT_FAIL((error), TT_BAD_INPUT, "%s: " format, (node).key[0] ? (node).key : "the top level",    \
            __VA_ARGS__)

/* The caller frees the root's value with json_decref. Messages leave out the path. */
tt_status tt_json_load(const char *path, tt_json *root, tt_error *error);
tt_json tt_json_member(tt_json object, const char *name);
tt_json tt_json_element(tt_json array, size_t index);

/* Lists of keys or choices are words with ", " between them. */

/* Demands an object that has no keys but these. */
tt_status tt_json_object(tt_json node, const char *keys, tt_error *error);
/* Demands a list of 1 to `most` elements. */
tt_status tt_json_list(tt_json node, int32_t most, int32_t *count, tt_error *error);
/* Demands a list of `count` elements; `each` says what they are for, as in "group". */
tt_status tt_json_sized_list(tt_json node, int32_t count, const char *each, tt_error *error);
/* The index of a string among the choices, in any letter case. */
tt_status tt_json_choice(tt_json node, const char *choices, int *index, tt_error *error);
tt_status tt_json_number(tt_json node, double *value, tt_error *error);
tt_status tt_json_integer(tt_json node, int32_t *value, tt_error *error);
/* A sized list of numbers. A list of one may go without its brackets. */
tt_status tt_json_numbers(tt_json node, int32_t count, const char *each, double *values,
                          tt_error *error);

#endif
