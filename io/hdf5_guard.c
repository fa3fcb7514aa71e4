#include "io/hdf5_guard.h"

#include <hdf5.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* Only the holder of the lock touches these. */
static int guards;
static struct {
    unsigned is_current; /* else it was set by H5Eset_auto1, and only that family can reach it */
    H5E_auto2_t report;
    herr_t (*old_report)(void *data);
    void *data;
} host;

static void silence_host_handler(void)
{
    H5Eauto_is_v2(H5E_DEFAULT, &host.is_current);
#ifndef H5_NO_DEPRECATED_SYMBOLS
    if (!host.is_current) {
        H5Eget_auto1(&host.old_report, &host.data);
        H5Eset_auto1(NULL, NULL);
        return;
    }
#endif
    H5Eget_auto2(H5E_DEFAULT, &host.report, &host.data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static void restore_host_handler(void)
{
    H5Eclear2(H5E_DEFAULT);
#ifndef H5_NO_DEPRECATED_SYMBOLS
    if (!host.is_current) {
        H5Eset_auto1(host.old_report, host.data);
        return;
    }
#endif
    H5Eset_auto2(H5E_DEFAULT, host.report, host.data);
}

int tt_hdf5_enter(void)
{
    pthread_mutex_lock(&lock);
    if (guards == 0) {
        silence_host_handler();
    }
    return guards++;
}

void tt_hdf5_leave(const int *outer_guards)
{
    guards = *outer_guards;
    if (guards == 0) {
        restore_host_handler();
    }
    pthread_mutex_unlock(&lock);
}
