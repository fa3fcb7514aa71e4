/* Arrays of any layout give what packed ones do. Each test runs on the host, and on a GPU. */
#include "core/arrays.h"
#include "core/memory.h"
#include "tests/support/command.h"
#include "tests/support/random.h"
#include "tests/support/tallies.h"
#include "tests/support/times.h"

#include <stdlib.h>
#include <string.h>

/* More than the host converts at once. */
enum { SLOTS = 300000, FEW = 1000, GROUPS = 3 };
static const double edges[GROUPS + 1] = {1, 1e3, 1e6, 1e7};

typedef struct particle {
    double position[3];
    float direction[3], length, end[3];
    double weight, energy;
    int64_t material;
    uint16_t group;
    bool alive;
} particle;

typedef struct bank {
    uint32_t count;
    float group_energies[GROUPS];
    particle at[SLOTS];
} bank;

static tt_mesh *mesh;
static bank *host;
static tt_block sent;

static int set_up(void **state)
{
    sent.memory = *(const tt_memory *)*state;
    mesh = make_cube(9, 1);
    host = calloc(1, sizeof *host);
    tt_buffer drawn = random_segments(5, SLOTS, 4, 3);
    for (int n = 0; n < SLOTS; n++) {
        host->at[n] = (particle){{drawn.x[n], drawn.y[n], drawn.z[n]},
                                 {(float)drawn.u[n], (float)drawn.v[n], (float)drawn.w[n]},
                                 (float)drawn.length[n],
                                 .weight = drawn.weight[n],
                                 .energy = drawn.energy[n],
                                 .material = drawn.material[n],
                                 .group = (uint16_t)(n % GROUPS),
                                 .alive = true};
    }
    tt_buffer_free(&drawn);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    tt_block_free(&sent);
    tt_mesh_destroy(mesh);
    free(host);
    return 0;
}

#define MEMBER(name, type) ((tt_strided){&there->at[0].name, type, sizeof(particle)})

static const bank *send(void)
{
    if (sent.memory == TT_DEVICE) {
        need_gpu();
    }
    EXPECT_OK(tt_block_reserve(&sent, sizeof *host, NULL, &error));
    EXPECT_OK(tt_memory_copy(sent.memory, sent.data, TT_HOST, host, sizeof *host, NULL, &error));
    return sent.data;
}

static tt_slots slots_of(const bank *there, int64_t capacity)
{
    return (tt_slots){.size = sizeof(tt_slots),
                      .memory = sent.memory,
                      .capacity = capacity,
                      .live = MEMBER(alive, TT_UINT8),
                      .x = MEMBER(position[0], TT_FLOAT64),
                      .y = MEMBER(position[1], TT_FLOAT64),
                      .z = MEMBER(position[2], TT_FLOAT64),
                      .u = MEMBER(direction[0], TT_FLOAT32),
                      .v = MEMBER(direction[1], TT_FLOAT32),
                      .w = MEMBER(direction[2], TT_FLOAT32),
                      .length = MEMBER(length, TT_FLOAT32),
                      .weight = MEMBER(weight, TT_FLOAT64),
                      .energy = MEMBER(energy, TT_FLOAT64),
                      .material = MEMBER(material, TT_INT64)};
}

static tt_slots by_ends(const bank *there, int64_t capacity)
{
    tt_slots slots = slots_of(there, capacity);
    slots.u = slots.v = slots.w = (tt_strided){0};
    slots.x_end = MEMBER(end[0], TT_FLOAT32);
    slots.y_end = MEMBER(end[1], TT_FLOAT32);
    slots.z_end = MEMBER(end[2], TT_FLOAT32);
    return slots;
}

static tt_tally_options with_groups(bool with_response)
{
    static const double values[] = {2, 3, 5};
    static const int32_t materials[] = {0, 1, 1};
    static const tt_response dose = {"dose", 3, edges, edges + 1, values, materials};
    return (tt_tally_options){.mesh = mesh,
                              .exact = true,
                              .groups = GROUPS,
                              .energy_edges = edges,
                              .response_count = with_response,
                              .responses = &dose};
}

/* Against the live ones among the first `count` particles, packed. */
static void expect_as_packed(const tt_tally_options *options, const tt_slots *slots, int64_t count)
{
    tt_buffer packed = {.fields = TT_ALL_FIELDS};
    for (const particle *p = host->at; p < host->at + count; p++) {
        if (p->alive) {
            append_segment(&packed,
                           &(tt_segment){{p->position[0], p->position[1], p->position[2]},
                                         {p->direction[0], p->direction[1], p->direction[2]},
                                         p->length,
                                         .energy = p->energy,
                                         .weight = p->weight,
                                         .material = (int32_t)p->material});
        }
    }
    tt_tally *reference = make_tally(options);
    score_batch(reference, &packed, 7);
    tt_tally *tally = make_tally(options);
    EXPECT_OK(tt_tally_score_slots(tally, slots, &error));
    EXPECT_OK(tt_tally_queue_end_batch(tally, 7, &error));
    assert_int_equal(summary_of(tally).counts.segments, packed.count);
    assert_int_equal(final_digest(tally), final_digest(reference));
    tt_buffer_free(&packed);
}

static void dead_slots_may_hold_anything(void **state)
{
    (void)state;
    random_stream random = {3};
    host->count = SLOTS - 777;
    for (uint32_t n = 0; n < SLOTS; n++) {
        /* Long runs of dead slots too. */
        if (n >= host->count || n / 5000 % 3 == 1 || random_bits(&random) % 4 == 0) {
            memset(&host->at[n], 0xFF, sizeof(particle));
            host->at[n].alive = n >= host->count;
        }
    }
    const bank *there = send();
    tt_slots slots = slots_of(there, SLOTS);
    slots.count = (tt_strided){&there->count, TT_UINT32, 0};
    const tt_tally_options options = with_groups(true);
    expect_as_packed(&options, &slots, host->count);
}

static void strides_may_be_negative_or_zero(void **state)
{
    (void)state;
    for (int n = 0; n < FEW; n++) {
        host->at[n].weight = host->at[0].weight;
    }
    tt_slots slots = slots_of(send(), FEW);
    tt_strided *const reversed[] = {&slots.x, &slots.y, &slots.z,     &slots.u,
                                    &slots.v, &slots.w, &slots.length};
    for (size_t n = 0; n < sizeof reversed / sizeof(tt_strided *); n++) {
        reversed[n]->data = (const char *)reversed[n]->data + (FEW - 1) * sizeof(particle);
        reversed[n]->stride *= -1;
    }
    slots.weight.stride = 0;
    slots.energy.type = 99; /* not used, so not checked */
    expect_as_packed(&(tt_tally_options){.mesh = mesh, .exact = true}, &slots, FEW);
}

static void a_group_stands_for_an_energy(void **state)
{
    (void)state;
    for (int n = 0; n < GROUPS; n++) {
        host->group_energies[n] = (float)(2 * edges[GROUPS - 1 - n]);
    }
    const bank *there = send();
    tt_slots slots = slots_of(there, FEW);
    slots.energy = (tt_strided){0};
    slots.group = MEMBER(group, TT_UINT16);
    for (int n = 0; n < FEW; n++) {
        host->at[n].energy = 2 * edges[host->at[n].group];
    }
    tt_tally_options options = with_groups(false);
    expect_as_packed(&options, &slots, FEW);
    options.edge_rule = TT_EDGE_LOWER;
    expect_as_packed(&options, &slots, FEW);

    slots.group_energies = (tt_strided){there->group_energies, TT_FLOAT32, sizeof(float)};
    slots.group_count = GROUPS;
    for (int n = 0; n < FEW; n++) {
        host->at[n].energy = host->group_energies[host->at[n].group];
    }
    options = with_groups(true);
    expect_as_packed(&options, &slots, FEW);
}

static void expect_row(const tt_slots *slots, double expected[3])
{
    tt_tally *tally = make_tally(&(tt_tally_options){.mesh = mesh});
    EXPECT_OK(tt_tally_score_slots(tally, slots, &error));
    EXPECT_OK(tt_tally_end_batch(tally, 1, &error));
    const bin_values row = zero_bins(3);
    EXPECT_OK(tt_tally_read(tally, &(tt_box){{4, 4, 4}, {3, 1, 1}}, 0, 0, row.value, NULL, &error));
    expect_bins("row", row, (bin_values){3, expected}, 1e-14, 0);
    tt_tally_destroy(tally);
}

static void a_true_path_is_spread_between_the_ends(void **state)
{
    (void)state;
    host->at[0] = (particle){.end = {2, 0, 0}, .length = 3, .weight = 2, .alive = true};
    host->at[1] = (particle){{1, 0, 0}, .end = {1, 0, 0}, .length = 5, .weight = 2, .alive = true};
    tt_slots slots = by_ends(send(), 2);
    expect_row(&slots, (double[]){1.5, 3 + 10, 1.5});
    slots.length.data = NULL;
    expect_row(&slots, (double[]){1, 2, 1});
}

/* The host refuses the whole call, with the cause. A device skips the slot. */
static void expect_bad_slot(const tt_slots *slots, int64_t slot, const char *cause)
{
    const tt_tally_options options = with_groups(true);
    tt_tally *tally = make_tally(&options);
    tt_error refusal = {0};
    tt_status status = tt_tally_score_slots(tally, slots, &refusal);
    if (sent.memory == TT_DEVICE) {
        assert_int_equal(status, TT_OK);
        status = tt_tally_wait(tally, &refusal);
    } else {
        expect_text(refusal.message, cause);
    }
    assert_int_equal(status, TT_BAD_INPUT);
    assert_int_equal(refusal.segment, slot);
    assert_int_equal(summary_of(tally).counts.segments,
                     sent.memory == TT_DEVICE ? slots->capacity - 2 : 0);
    tt_tally_destroy(tally);
}

static void a_bad_segment_is_named_by_its_slot(void **state)
{
    (void)state;
    host->at[0].alive = false;
    host->at[SLOTS - 5].length = -1;
    host->at[9].group = GROUPS;
    host->at[1].end[0] = NAN;
    host->group_energies[0] = 5;
    const bank *there = send();
    tt_slots slots = slots_of(there, SLOTS);
    expect_bad_slot(&slots, SLOTS - 5, "length is negative");

    slots = slots_of(there, FEW);
    slots.energy.data = NULL;
    slots.group = MEMBER(group, TT_UINT16);
    slots.group_energies = (tt_strided){there->group_energies, TT_FLOAT32, 0};
    slots.group_count = GROUPS;
    expect_bad_slot(&slots, 9, "group is 3");

    slots = by_ends(there, 2);
    expect_bad_slot(&slots, 1, "must be finite");
    host->at[1].end[0] = 100;
    send();
    expect_bad_slot(&slots, 1, "no path is shorter");

    host->at[5].material = INT64_C(1) << 32;
    slots = slots_of(send(), FEW);
    expect_bad_slot(&slots, 5, "int32_t");
}

static void a_wrong_description_is_refused(void **state)
{
    (void)state;
    const bank *there = send();
    const tt_tally_options options = with_groups(true);
    tt_tally *tally = make_tally(&options);
#define REFUSED(change, cause)                                                                     \
    do {                                                                                           \
        tt_slots slots = slots_of(there, FEW);                                                     \
        tt_error refusal = {0};                                                                    \
        change;                                                                                    \
        assert_int_equal(tt_tally_score_slots(tally, &slots, &refusal), TT_BAD_INPUT);             \
        expect_text(refusal.message, cause);                                                       \
    } while (0)
    REFUSED(slots.size--, "size");
    REFUSED(slots.memory = 7, "tt_memory");
    REFUSED(slots.capacity = -1, "negative");
    REFUSED(slots.x.type = 0, "`x` must have the type float64");
    REFUSED(slots.length.type = TT_INT32, "`length` must have");
    REFUSED(slots.live.type = TT_FLOAT32, "`live` must have an integer");
    REFUSED(slots.y.stride = 1, "`y` is not aligned");
    REFUSED(slots.w.data = NULL, "either u, v, w");
    REFUSED(slots.x_end = slots.x, "either u, v, w");
    REFUSED(slots.energy.data = NULL, "an energy or a group");
    REFUSED(slots.group = slots.material, "only one");
    REFUSED((slots.group = slots.material, slots.energy.data = NULL), "group_energies");
    REFUSED(slots.material.data = NULL, "no material");
    if (sent.memory == TT_HOST) {
        REFUSED(slots.count = ((tt_strided){&(int8_t){-1}, TT_INT8, 0}), "the count is -1");
        REFUSED(slots.count = ((tt_strided){&(int16_t){FEW + 1}, TT_INT16, 0}), "of 1000 slots");
    }
    assert_int_equal(summary_of(tally).counts.segments, 0);
    tt_tally_destroy(tally);
    tally = make_detailed_tally(&options, (tt_tally_details){.diagnose = true});
    REFUSED(slots.capacity = 1, "a diagnosis");
    tt_tally_destroy(tally);
}

static tt_memory on_host = TT_HOST, on_device = TT_DEVICE;
#define IN_BOTH(test)                                                                              \
    {#test " on the host", test, set_up, tear_down, &on_host},                                     \
    {                                                                                              \
#test " on a GPU", test, set_up, tear_down, &on_device                                     \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {IN_BOTH(dead_slots_may_hold_anything),
                                       IN_BOTH(strides_may_be_negative_or_zero),
                                       IN_BOTH(a_group_stands_for_an_energy),
                                       IN_BOTH(a_true_path_is_spread_between_the_ends),
                                       IN_BOTH(a_bad_segment_is_named_by_its_slot),
                                       IN_BOTH(a_wrong_description_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
