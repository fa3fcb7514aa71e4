/* From history numbers to positions and batches. */
#include "io/tracks/row_sorter.h"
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
    assert_int_equal(check_ranks(read_tracks(OPTIONS(PATHS("a.csv"), .batches = 1000))), ROWS);
    const tt_track_options *each = OPTIONS(PATHS("a.csv"), .batches = HISTORIES);
    assert_int_equal(check_ranks(read_positions(each, 1234, 5678)), 2 * 4444);
    expect_status(0, "echo 1,1,0,0,1,0,0,-1 >> a.csv");
    expect_refusal(each, "a.csv, line 40002: length is negative");
}

/* Every pass over a shuffled file picks its rows by their numbers, whatever gaps those have. */
static void any_range_of_gapped_shuffled_files_is_read_whole(void **state)
{
    (void)state;
    enum { FILES = 2, COUNT = 60 };
    const char *const paths[FILES] = {"a.csv", "b.csv"};
    random_stream stream = {17};
    for (int trial = 0; trial < 60; trial++) {
        int64_t sorted[FILES * COUNT];
        for (int file = 0; file < FILES; file++) {
            int64_t numbers[COUNT] = {0};
            int64_t number = random_integer(&stream, -1, 1);
            for (int row = 0; row < COUNT; row++) {
                number += random_integer(&stream, 1, 1 + trial % 3);
                const int64_t other = random_integer(&stream, 0, row);
                numbers[row] = numbers[other];
                numbers[other] = sorted[file * COUNT + row] = number;
            }
            write_numbers(paths[file], numbers, COUNT);
        }
        const int64_t first = random_integer(&stream, 0, (int64_t)FILES * COUNT - 1);
        const int64_t end = random_integer(&stream, first + 1, (int64_t)FILES * COUNT);
        const tt_track_options options = {paths, FILES, .batches = random_integer(&stream, 1, 70)};
        const tt_buffer *read = &read_positions(&options, first, end)->segments;
        assert_int_equal(read->count, end - first);
        for (int64_t row = 0; row < read->count; row++) {
            assert_in_range(read->history[row], first, end - 1);
            assert_true(read->x[row] == (double)sorted[read->history[row]]);
        }
    }
}

static void rows_too_many_for_memory_are_sorted_on_disk(void **state)
{
    (void)state;
    enum { COPIES = 2 * TT_SORTED_AT_ONCE / ROWS + 1 };
    write_shuffled(ROWS);
    expect_status(0, "head -n 1 a.csv > b.csv; for n in $(seq %d); do sed 1d a.csv; done >> b.csv",
                  COPIES);
    const tt_track_options *options = OPTIONS(PATHS("b.csv"), .batches = 300);
    assert_int_equal(check_ranks(read_tracks(options)), COPIES * ROWS);
    const char *tally = "TMPDIR=absent tracktally tally b.csv --cube 1,1 --batches 300 -o f.csv";
    expect_text(expect_status(3, "%s", tally)->err, "can't sort the rows into batches in absent");
}

static void sorting_keeps_the_weights_that_some_files_have(void **state)
{
    (void)state;
    write_text_file("t0.csv", "history,x,y,z,u,v,w,length\n0,0,0,0,1,0,0,1\n50,0,0,0,1,0,0,1\n");
    write_text_file("t1.csv", "history,x,y,z,u,v,w,length,weight\n20,0,0,0,1,0,0,1,3\n");
    const tracks_read *read =
        read_tracks(OPTIONS(PATHS("t1.csv", "t0.csv"), .histories = 60, .batches = 60));
    expect_positions(read, "0 20 50");
    assert_memory_equal(read->segments.weight, ((double[]){1, 3, 1}), 3 * sizeof(double));
}

static void threads_share_one_numbering(void **state)
{
    (void)state;
    WRITE("t0.csv", 0, 3, 3, 4);
    WRITE("t1.csv", 1, 5);
    write_numbers("idle.csv", NULL, 0);
    const tracks_read *read =
        read_tracks(OPTIONS(PATHS("t1.csv", "idle.csv", "t0.csv"), .histories = 6, .batches = 3));
    expect_positions(read, "1 0 3 3 5 4");
    assert_string_equal(read->warning, "");
    expect_refusal(OPTIONS(PATHS("t0.csv", "t1.csv"), .histories = 5), "t1.csv, line 3: history 5");
}

/* However the histories are dealt out, each keeps its position, and every range is read whole. */
static void dealt_out_histories_keep_their_positions(void **state)
{
    (void)state;
    enum { FILES = 3, COUNT = 600 };
    const char *const paths[FILES] = {"t0.csv", "t1.csv", "t2.csv"};
    random_stream stream = {11};
    for (int trial = 0; trial < 30; trial++) {
        int64_t numbers[FILES + 1][COUNT]; /* the last are those that left no segment */
        size_t counts[FILES + 1] = {0};
        const int64_t first = random_integer(&stream, 0, COUNT / 2);
        const int64_t end = random_integer(&stream, first, COUNT);
        int64_t wanted = 0;
        for (int64_t number = 0; number < COUNT; number++) {
            const int64_t file = random_integer(&stream, 0, number == 0 ? FILES - 1 : FILES);
            const int64_t row = (int64_t)counts[file]++;
            const int64_t other = trial % 2 == 0 ? row : random_integer(&stream, 0, row);
            numbers[file][row] = other < row ? numbers[file][other] : 0;
            numbers[file][other] = number;
            wanted += file < FILES && number >= first && number < end;
        }
        for (int file = 0; file < FILES; file++) {
            write_numbers(paths[file], numbers[file], counts[file]);
        }
        const int64_t batches = random_integer(&stream, 1, trial % 3 == 0 ? COUNT : 30);
        const tt_track_options options = {paths, FILES, .histories = COUNT, .batches = batches};
        const tt_buffer *read = &read_positions(&options, first, end)->segments;
        assert_int_equal(read->count, wanted);
        for (int64_t row = 0; row < read->count; row++) {
            assert_true(read->x[row] == (double)read->history[row]);
            assert_true(row == 0 || tt_batch_of(COUNT, batches, read->history[row]) >=
                                        tt_batch_of(COUNT, batches, read->history[row - 1]));
        }
    }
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

static void histories_that_seem_to_be_missing_draw_a_warning(void **state)
{
    (void)state;
    WRITE("a_nt_steps_t0.csv", 0, 4, 2);
    WRITE("a_nt_steps_t1.csv", 1, 5);
    WRITE("a_nt_steps_t2.csv", 3);
    const char *const paths[] = {"a_nt_steps_t0.csv", "a_nt_steps_t1.csv", "a_nt_steps_t2.csv"};
    expect_text(read_tracks(OPTIONS(paths, .path_count = 2))->warning,
                "0 to 5, have gaps, and only the 5");
    expect_text(read_tracks(OPTIONS(PATHS(piped(*paths))))->warning, "give --histories");
    expect_text(read_tracks(OPTIONS(PATHS(*paths, *paths)))->warning, "have gaps");
    assert_string_equal(read_tracks(OPTIONS(paths, .path_count = 3))->warning, "");
    assert_string_equal(read_tracks(OPTIONS(paths, .path_count = 2, .histories = 6))->warning, "");
    expect_text(read_tracks(OPTIONS(paths, .path_count = 1, .histories = 6))->warning,
                "one thread's file");
}

static void the_threads_of_two_runs_are_to_be_tallied_apart(void **state)
{
    (void)state;
    WRITE("a0.csv", 0, 2);
    WRITE("a1.csv", 1, 3);
    WRITE("b0.csv", 0, 3);
    WRITE("b1.csv", 1, 2);
    expect_refusal(OPTIONS(PATHS("a0.csv", "a1.csv", "b0.csv", "b1.csv"), .histories = 8),
                   "tally each run apart");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(histories_are_counted_or_placed_by_number),
        cmocka_unit_test(separate_files_hold_separate_histories),
        cmocka_unit_test(a_pipe_is_counted_as_it_goes),
        cmocka_unit_test(rows_without_histories_are_never_guessed_into_batches),
        cmocka_unit_test(shuffled_rows_keep_their_positions),
        cmocka_unit_test(any_range_of_gapped_shuffled_files_is_read_whole),
        cmocka_unit_test(rows_too_many_for_memory_are_sorted_on_disk),
        cmocka_unit_test(sorting_keeps_the_weights_that_some_files_have),
        cmocka_unit_test(threads_share_one_numbering),
        cmocka_unit_test(dealt_out_histories_keep_their_positions),
        cmocka_unit_test(a_pipe_that_cannot_be_counted_is_refused),
        cmocka_unit_test(histories_that_seem_to_be_missing_draw_a_warning),
        cmocka_unit_test(the_threads_of_two_runs_are_to_be_tallied_apart),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
