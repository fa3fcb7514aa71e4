/* Scores a transport code's own host arrays, batch by batch.
 *
 *     cc embed.c $(pkg-config --cflags --libs tracktally) -o embed && ./embed
 */
#include <stdio.h>
#include <stdlib.h>
#include <tracktally.h>

enum { HISTORIES = 1000, BATCHES = 4, SLABS = 5 };

static void check(tt_status status, const tt_error *error)
{
    if (status != TT_OK) {
        fprintf(stderr, "%s\n", error->message); /* error->segment is a bad segment's index */
        exit((int)status);
    }
}

/* Stands for the transport: a beam along x, in which history n stops in slab n % SLABS. */
static tt_segments transport_batch(void)
{
    static double zero[HISTORIES], one[HISTORIES], length[HISTORIES];
    for (int n = 0; n < HISTORIES; n++) {
        one[n] = 1;
        length[n] = n % SLABS + 0.5;
    }
    return (tt_segments){.count = HISTORIES,
                         .x = zero,
                         .y = zero,
                         .z = zero,
                         .u = one,
                         .v = zero,
                         .w = zero,
                         .length = length};
}

int main(void)
{
    tt_error error;
    const tt_axis along = {.count = SLABS, .low = 0, .high = SLABS};
    const tt_axis across = {.count = 1, .low = -1, .high = 1};
    tt_mesh *mesh = NULL;
    check(tt_mesh_create(&(tt_mesh_options){.axis = {along, across, across}}, &mesh, &error),
          &error);
    tt_tally *tally = NULL;
    check(tt_tally_create(&(tt_tally_options){.mesh = mesh}, &tally, &error), &error);

    for (int batch = 0; batch < BATCHES; batch++) {
        const tt_segments segments = transport_batch();
        check(tt_tally_score(tally, &segments, &error), &error);
        check(tt_tally_end_batch(tally, HISTORIES, &error), &error);
    }

    double mean[SLABS], deviation[SLABS];
    check(tt_tally_read(tally, NULL, 0, 0, mean, deviation, &error), &error);
    bool right = true;
    for (int i = 0; i < SLABS; i++) {
        const double volume = tt_mesh_volume(mesh, i, 0, 0);
        printf("slab %d: flux %.4f +- %.4f\n", i, mean[i] / volume, deviation[i] / volume);
        const double difference = mean[i] - (SLABS - i - 0.5) / SLABS;
        right = right && difference > -1e-12 && difference < 1e-12;
    }
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
    puts(right ? "right" : "WRONG");
    return right ? 0 : 1;
}
