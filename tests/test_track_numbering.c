/* From history numbers to positions and batches. */
#include "tests/support/command.h"
#include "tests/support/random.h"
#include "tests/support/tracks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A row for each number, whose x is that number. */
static void write_numbers(const char *path, const int64_t *numbers, size_t count)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("history,x,y,z,u,v,w,length\n", file);
    for (size_t row = 0; row < count; row++) {
        fprintf(file, "%lld,%lld,0,0,1,0,0,1\n", (long long)numbers[row], (long long)numbers[row]);
    }
    fclose(file);
}

#define WRITE(path, ...)                                                                           \
    write_numbers(path, (int64_t[]){__VA_ARGS__}, sizeof(int64_t[]){__VA_ARGS__} / sizeof(int64_t))
#define OPTIONS(...) (&(tt_track_options){__VA_ARGS__})

static const char *piped(const char *path)
{
    assert_non_null(freopen(path, "r", stdin));
    return "-";
}

static void histories_are_counted_or_placed_by_number(void **state)
{
    (void)state;
    WRITE("a.csv", 3, 3, 7, 20);
    const tracks_read *read = read_tracks(OPTIONS(PATHS("a.csv")));
    expect_positions(read, "0 0 1 2");
    assert_true(read->histories == 3 && read->batches == 3);
    read = read_tracks(OPTIONS(PATHS("a.csv"), .histories = 20));
    expect_positions(read, "2 2 6 19");
    assert_true(read->histories == 20 && read->batches == 10);
    expect_refusal(OPTIONS(PATHS("a.csv"), .histories = 19), "line 5: history 20 does not fit");
    expect_refusal(OPTIONS(PATHS("a.csv"), .batches = 4), "more than the 3 histories");
    WRITE("a.csv", 3, 1, 0, 5);
    expect_positions(read_tracks(OPTIONS(PATHS("a.csv"), .histories = 8, .batches = 2)), "3 1 0 5");
}

static void separate_files_hold_separate_histories(void **state)
{
    (void)state;
    WRITE("a.csv", 0, 2);
    WRITE("b.csv", 1, 2);
    WRITE("c.csv", 4, 5);
    expect_positions(read_tracks(OPTIONS(PATHS("a.csv", "b.csv"))), "0 1 2 3");
    expect_positions(read_tracks(OPTIONS(PATHS("a.csv", "b.csv"), .histories = 5)), "0 2 3 4");
    expect_positions(read_tracks(OPTIONS(PATHS("c.csv", "a.csv"), .histories = 6)), "0 2 4 5");
    expect_positions(read_tracks(OPTIONS(PATHS(piped("a.csv"), "c.csv"), .histories = 6)),
                     "0 2 4 5");
    expect_positions(read_tracks(OPTIONS(PATHS("a.csv", piped("b.csv")), .histories = 5)),
                     "0 2 3 4");
    assert_int_equal(read_tracks(OPTIONS(PATHS("a.csv", piped("b.csv"), "c.csv")))->histories, 6);
    expect_refusal(OPTIONS(PATHS("a.csv", "b.csv"), .histories = 4), "b.csv, line 3");
}

static void a_pipe_is_counted_as_it_goes(void **state)
{
    (void)state;
    WRITE("a.csv", 2, 1, 2, 0, 5);
    const tracks_read *read = read_tracks(OPTIONS(PATHS(piped("a.csv"))));
    assert_true(read->histories == 4 && read->batches == 1);
    expect_refusal(OPTIONS(PATHS(piped("a.csv")), .batches = 2), "--batches needs --histories");
    /* Until the 0 the rows are one too low, which leaves them in their batch. */
    expect_positions(read_tracks(OPTIONS(PATHS(piped("a.csv")), .histories = 6, .batches = 2)),
                     "1 0 1 0 5");
    WRITE("a.csv", 3, 0);
    expect_refusal(OPTIONS(PATHS(piped("a.csv")), .histories = 6, .batches = 2),
                   "standard input, line 3: history 0 is out of order");
    expect_refusal(OPTIONS(PATHS(piped("a.csv")), .histories = 3, .batches = 1), "does not fit");
}

static void rows_without_histories_are_never_guessed_into_batches(void **state)
{
    (void)state;
    write_text_file("a.csv", "x,y,z,u,v,w,length\n0,0,0,1,0,0,1\n0,0,0,1,0,0,1\n0,0,0,1,0,0,1\n");
    const tracks_read *read = read_tracks(OPTIONS(PATHS("a.csv")));
    expect_positions(read, "0 1 2");
    expect_text(read->warning, "each row counts as a history");
    assert_null(read->segments.energy);
    read = read_tracks(OPTIONS(PATHS("a.csv"), .histories = 2));
    assert_true(read->segments.count == 3 && read->histories == 2 && read->batches == 1);
    expect_refusal(OPTIONS(PATHS("a.csv"), .histories = 2, .batches = 2), "no history column");
}

enum { HISTORIES = 20000, ROWS = 2 * HISTORIES };

/* History 3 n + 1 has position n, wherever its rows lie, and batches come in order. */
static int64_t check_ranks(const tracks_read *read)
{
    int64_t batch = 0;
    for (int64_t row = 0; row < read->segments.count; row++) {
        const int64_t position = read->segments.history[row];
        assert_true(read->segments.x[row] == (double)(3 * position + 1));
        assert_true(tt_batch_of(HISTORIES, read->batches, position) >= batch);
        batch = tt_batch_of(HISTORIES, read->batches, position);
    }
    assert_int_equal(read->histories, HISTORIES);
    return read->segments.count;
}

static void write_shuffled(int64_t rows_together)
{
    static int64_t numbers[ROWS];
    random_stream stream = {5};
    for (int64_t row = 0; row < ROWS; row++) {
        const int64_t other = random_integer(&stream, row - row % rows_together, row);
        numbers[row] = numbers[other];
        numbers[other] = 3 * (row / 2) + 1;
    }
    write_numbers("a.csv", numbers, ROWS);
}

static void shuffled_rows_keep_their_positions(void **state)
{
    (void)state;
    write_shuffled(ROWS / 1000);
    assert_int_equal(check_ranks(read_tracks(OPTIONS(PATHS("a.csv"), .batches = 1000))), ROWS);
    write_shuffled(ROWS);
    assert_int_equal(check_ranks(read_tracks(OPTIONS(PATHS("a.csv"), .batches = 7))), ROWS);
    assert_int_equal(check_ranks(read_positions(OPTIONS(PATHS("a.csv")), 1234, 5678)), 2 * 4444);
    assert_int_equal(read_tracks(OPTIONS(PATHS(piped("a.csv"))))->histories, HISTORIES);
    expect_refusal(OPTIONS(PATHS("a.csv"), .batches = 1000), "sort the rows by history");
}

static void a_pipe_that_cannot_be_counted_is_refused(void **state)
{
    (void)state;
    write_shuffled(1);
    assert_int_equal(read_tracks(OPTIONS(PATHS(piped("a.csv"))))->histories, HISTORIES);
    expect_status(0, "echo 1,1,0,0,1,0,0,1 >> a.csv");
    expect_refusal(OPTIONS(PATHS(piped("a.csv"))), "give --histories");
    assert_int_equal(check_ranks(read_tracks(OPTIONS(PATHS("a.csv")))), ROWS + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(histories_are_counted_or_placed_by_number),
        cmocka_unit_test(separate_files_hold_separate_histories),
        cmocka_unit_test(a_pipe_is_counted_as_it_goes),
        cmocka_unit_test(rows_without_histories_are_never_guessed_into_batches),
        cmocka_unit_test(shuffled_rows_keep_their_positions),
        cmocka_unit_test(a_pipe_that_cannot_be_counted_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
