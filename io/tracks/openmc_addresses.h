/* Where OpenMC's datasets lie in their files. HDF5 lists them by name; we read them by number. */
#ifndef TT_IO_TRACKS_OPENMC_ADDRESSES_H
#define TT_IO_TRACKS_OPENMC_ADDRESSES_H

#include "io/tracks/runs.h"

typedef struct tt_link {
    int64_t group, id;
    uint64_t address;
    int32_t file;
} tt_link;

/* Start from zeros, and free `links`. */
typedef struct tt_link_list {
    tt_link *links;
    int64_t count, capacity;
} tt_link_list;

/* Adds its id to the set as well. */
tt_status tt_link_list_add(tt_link_list *list, const tt_link *link, tt_runs *set, tt_error *error);
/* Gives the addresses, to free, in the order of that set once it is finished. */
tt_status tt_link_list_order(const tt_link_list *list, const tt_runs *set, uint64_t **addresses,
                             tt_error *error);

#endif
