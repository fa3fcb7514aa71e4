/* Whole small datasets, as a statepoint has them. */
#ifndef TT_IO_TRACKS_DATASETS_H
#define TT_IO_TRACKS_DATASETS_H

#include "io/hdf5.h"

enum { TT_WORD_BYTES = 128 };
typedef char tt_word[TT_WORD_BYTES];

/* These return an array to free, or NULL with a count of 0 if the dataset is missing or damaged. */
double *tt_dataset_numbers(hid_t parent, const char *name, int64_t *count);
tt_word *tt_dataset_words(hid_t parent, const char *name, int64_t *count);

/* A dataset of one whole number from 0 to 2^53; `otherwise` for any other. */
int64_t tt_dataset_count(hid_t parent, const char *name, int64_t otherwise);
/* A dataset of one string; empty for any other. */
void tt_dataset_word(hid_t parent, const char *name, tt_word word);

#endif
