#include "io/tracks/datasets.h"

#include "io/text/number.h"

#include <stdlib.h>
#include <string.h>

/* Nothing that these read is longer than the edges of an axis. */
#define MAX_ELEMENTS (TT_MAX_AXIS_BINS + 1)

static void *read_whole(hid_t parent, const char *name, hid_t type, int64_t *count)
{
    const hid_t dataset = H5Dopen2(parent, name, H5P_DEFAULT);
    const hid_t space = H5Dget_space(dataset);
    *count = H5Sget_simple_extent_npoints(space);
    void *values = *count > 0 && *count <= MAX_ELEMENTS ? calloc(*count, H5Tget_size(type)) : NULL;
    if (values == NULL || H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0) {
        free(values);
        values = NULL;
        *count = 0;
    }
    H5Sclose(space);
    H5Dclose(dataset);
    return values;
}

double *tt_dataset_numbers(hid_t parent, const char *name, int64_t *count)
{
    return read_whole(parent, name, H5T_NATIVE_DOUBLE, count);
}

tt_word *tt_dataset_words(hid_t parent, const char *name, int64_t *count)
{
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, TT_WORD_BYTES);
    tt_word *words = read_whole(parent, name, type, count);
    H5Tclose(type);
    return words;
}

int64_t tt_dataset_count(hid_t parent, const char *name, int64_t otherwise)
{
    int64_t count;
    double *value = tt_dataset_numbers(parent, name, &count);
    const bool good = count == 1 && tt_is_whole(*value, 0, (double)TT_MAX_HISTORIES);
    const int64_t result = good ? (int64_t)*value : otherwise;
    free(value);
    return result;
}

void tt_dataset_word(hid_t parent, const char *name, tt_word word)
{
    int64_t count;
    tt_word *words = tt_dataset_words(parent, name, &count);
    snprintf(word, TT_WORD_BYTES, "%s", count == 1 ? words[0] : "");
    free(words);
}
