#include "io/problem/json.h"

#include "io/signature.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Editors on Windows start a file with a byte order mark, which jansson refuses. */
static void skip_byte_order_mark(FILE *file)
{
    const int first = getc(file);
    if (first != 0xef || getc(file) != 0xbb || getc(file) != 0xbf) {
        ungetc(first, file);
    }
}

tt_status tt_json_load(const char *path, tt_json *root, tt_error *error)
{
    *root = (tt_json){0};
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "cannot open: %s", strerror(errno));
    }
    skip_byte_order_mark(file);
    json_error_t fault;
    root->value = json_loadf(file, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (root->value != NULL) {
        return TT_OK;
    }
    if (cause != 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "cannot read: %s", strerror(cause));
    }
    const char *compression = tt_compression_of(path);
    if (compression != NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "it %s", compression);
    }
    return TT_FAIL(error, TT_BAD_INPUT,
                   "line %d, column %d: %s; the file must be JSON in UTF-8, with no comments and "
                   "no comma before a closing bracket",
                   fault.line, fault.column, fault.text);
}

tt_json tt_json_member(tt_json object, const char *name)
{
    tt_json member = {.value = json_object_get(object.value, name)};
    snprintf(member.key, sizeof member.key, "%s%s%s", object.key, object.key[0] ? "." : "", name);
    return member;
}

tt_json tt_json_element(tt_json array, size_t index)
{
    tt_json element = {.value = json_array_get(array.value, index)};
    snprintf(element.key, sizeof element.key, "%s[%zu]", array.key, index);
    return element;
}

static tt_status refuse(tt_json node, const char *wanted, tt_error *error)
{
    if (node.value == NULL) {
        return TT_JSON_FAIL(node, error, "missing; give %s", wanted);
    }
    char found[64] = "";
    const size_t length =
        json_dumpb(node.value, found, sizeof found - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return TT_JSON_FAIL(node, error, "found %s%s; give %s", found,
                        length < sizeof found ? "" : "...", wanted);
}

/* The index of a word in a list, or -1. */
static int find_word(const char *list, const char *word,
                     int (*compare)(const char *, const char *, size_t))
{
    for (int index = 0; *list != '\0'; index++) {
        const size_t length = strcspn(list, ",");
        if (strlen(word) == length && compare(list, word, length) == 0) {
            return index;
        }
        list += length + strspn(list + length, ", ");
    }
    return -1;
}

tt_status tt_json_object(tt_json node, const char *keys, tt_error *error)
{
    if (!json_is_object(node.value)) {
        char wanted[192];
        snprintf(wanted, sizeof wanted, "an object with keys among %s", keys);
        return refuse(node, wanted, error);
    }
    for (void *member = json_object_iter(node.value); member != NULL;
         member = json_object_iter_next(node.value, member)) {
        const char *name = json_object_iter_key(member);
        if (find_word(keys, name, strncmp) < 0) {
            return TT_FAIL(error, TT_BAD_INPUT, "%s: unknown key; the keys here are %s",
                           tt_json_member(node, name).key, keys);
        }
    }
    return TT_OK;
}

tt_status tt_json_list(tt_json node, int32_t most, int32_t *count, tt_error *error)
{
    const size_t size = json_array_size(node.value);
    if (size == 0) {
        return refuse(node, "a list of at least one", error);
    }
    if (size > (size_t)most) {
        return TT_JSON_FAIL(node, error, "there are %zu, and the limit is %d", size, most);
    }
    *count = (int32_t)size;
    return TT_OK;
}

tt_status tt_json_sized_list(tt_json node, int32_t count, const char *each, tt_error *error)
{
    if (json_array_size(node.value) == (size_t)count) {
        return TT_OK;
    }
    char wanted[96];
    snprintf(wanted, sizeof wanted, "a list of %d, one for each %s", count, each);
    return json_is_array(node.value) ? TT_JSON_FAIL(node, error, "there are %zu; give %s",
                                                    json_array_size(node.value), wanted)
                                     : refuse(node, wanted, error);
}

tt_status tt_json_choice(tt_json node, const char *choices, int *index, tt_error *error)
{
    const char *text = json_string_value(node.value);
    *index = text != NULL ? find_word(choices, text, strncasecmp) : -1;
    char wanted[96];
    snprintf(wanted, sizeof wanted, "one of %s", choices);
    return *index >= 0 ? TT_OK : refuse(node, wanted, error);
}

tt_status tt_json_number(tt_json node, double *value, tt_error *error)
{
    *value = json_number_value(node.value);
    return json_is_number(node.value) ? TT_OK : refuse(node, "a number", error);
}

tt_status tt_json_integer(tt_json node, int32_t *value, tt_error *error)
{
    const double number = json_number_value(node.value);
    if (!json_is_number(node.value) || number != floor(number) || fabs(number) > INT32_MAX) {
        return refuse(node, "a whole number below 2^31", error);
    }
    *value = (int32_t)number;
    return TT_OK;
}

tt_status tt_json_numbers(tt_json node, int32_t count, const char *each, double *values,
                          tt_error *error)
{
    if (count == 1 && json_is_number(node.value)) {
        return tt_json_number(node, values, error);
    }
    TT_TRY(tt_json_sized_list(node, count, each, error));
    for (int32_t index = 0; index < count; index++) {
        const json_t *element = json_array_get(node.value, (size_t)index);
        if (!json_is_number(element)) {
            return refuse(tt_json_element(node, (size_t)index), "a number", error);
        }
        values[index] = json_number_value(element);
    }
    return TT_OK;
}
