/* Feeds one tally from the threads of a transport code, a step at a time.
 *
 *     cc -fopenmp collect.c $(pkg-config --cflags --libs tracktally) -o collect && ./collect
 */
#include <stdio.h>
#include <stdlib.h>
#include <tracktally.h>

enum { HISTORIES = 10000, BATCHES = 4, SLABS = 5 };

static void check(tt_status status, const tt_error *error)
{
    if (status != TT_OK) {
        fprintf(stderr, "%s\n", error->message);
        _Exit((int)status);
    }
}

/* Stands for the transport: a beam along x, in which history n stops in slab n % SLABS. */
static void transport(int history, tt_feeder *feeder)
{
    tt_error error;
    tt_step step = {.size = sizeof step, .u = 1, .length = 0.5, .weight = 1};
    for (int flight = 0; flight <= 2 * (history % SLABS); flight++) {
        check(tt_feeder_add(feeder, &step, &error), &error);
        step.x += step.length;
    }
}

static void run_batch(tt_collector *collector)
{
#pragma omp parallel
    {
        tt_error error;
        tt_feeder *feeder = NULL;
        check(tt_feeder_create(collector, &feeder, &error), &error);
#pragma omp for
        for (int history = 0; history < HISTORIES; history++) {
            transport(history, feeder);
        }
        tt_feeder_destroy(feeder);
    }
}

int main(void)
{
    tt_error error;
    const tt_axis along = {.count = SLABS, .low = 0, .high = SLABS};
    const tt_axis across = {.count = 1, .low = -1, .high = 1};
    tt_mesh *mesh = NULL;
    tt_tally *tally = NULL;
    tt_collector *collector = NULL;
    check(tt_mesh_create(&(tt_mesh_options){.axis = {along, across, across}}, &mesh, &error),
          &error);
    check(tt_tally_create(&(tt_tally_options){.mesh = mesh}, &tally, &error), &error);
    check(tt_collector_create(tally, NULL, &collector, &error), &error);

    for (int batch = 0; batch < BATCHES; batch++) {
        run_batch(collector);
        check(tt_collector_flush(collector, &error), &error);
        check(tt_tally_end_batch(tally, HISTORIES, &error), &error);
    }

    double mean[SLABS];
    check(tt_tally_read(tally, NULL, 0, 0, mean, NULL, &error), &error);
    bool right = true;
    for (int i = 0; i < SLABS; i++) {
        printf("slab %d: flux %.4f\n", i, mean[i] / tt_mesh_volume(mesh, i, 0, 0));
        const double difference = mean[i] - (SLABS - i - 0.5) / SLABS;
        right = right && difference > -1e-12 && difference < 1e-12;
    }
    tt_collector_destroy(collector);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
    puts(right ? "right" : "WRONG");
    return right ? 0 : 1;
}
