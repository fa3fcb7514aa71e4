/* Track files as people have them, as we write them, and as they go wrong. */
#include "core/fields.h"
#include "io/text/lines.h"
#include "tests/support/command.h"
#include "tests/support/random.h"
#include "tests/support/tracks.h"

#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define HEADER "history,x,y,z,u,v,w,length,energy,weight\n"
#define ROW "0,1,2,3,1,0,0,1.5,1000,0.25\n"

static void every_spelling_gives_the_same_segment(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        HEADER ROW,
        "\xef\xbb\xbfHistory,X,Y,Z,U,V,W,Length,Energy,Weight\r\n0,1,2,3,1,0,0,1.5,1000,0.25\r\n",
        "history,x,y,z,u,v,w,length,energy,weight\r0,1,2,3,1,0,0,1.5,1000,0.25\r",
        "history;x;y;z;u;v;w;length;energy;weight;\n0;1;2;3;1;0;0;1,500;1000;0,25;\n;;;;\n",
        "history;x;y;z;u;v;w;length;energy;weight\n0;1;2;3;1;0;0;1.500;1000;0.25",
        "history\tx\ty\tz\tu\tv\tw\tlength\tenergy\tweight\n0\t1\t2\t3\t1\t0\t0\t1,5\t1000\t0,25\n",
        "  history x  y z u v w length energy weight\n  0 1\t2  3 +1 0 0 .15D+01 1.0d3 25.0-002 \n",
        "# run 7\n# history x y z u v w length energy weight\n0.0e+00 1 2 3 1 0 0 1.5 1e3 0.25\n",
        "# history x y z u v w length energy weight\n" ROW,
        "Flux in x and y\nExported,2024\n\n" HEADER "\n   \n# weight is x\n" ROW "\n\n",
        ",weight,note,energy,length,w,v,u,z,y,x,history\n7, 0.25 ,\"a \"\"b\"\", "
        "c\",1000,1.5,0,0,1,3,2,1,0\n",
        "\"history\",\"x\",\"y\",\"z\",\"u\",\"v\",\"w\",\"length\",\"energy\",\"weight\"\n"
        "\"0\",\"1\",\"2\",\"3\",\"1\",\"0\",\"0\",\"1,5\",\"1000\",\"0,25\"\n"};
    for (size_t index = 0; index < sizeof spellings / sizeof *spellings; index++) {
        write_text_file("t.csv", spellings[index]);
        const tt_buffer *read = &read_tracks(&(tt_track_options){PATHS("t.csv")})->segments;
        assert_int_equal(read->count, 1);
        const double values[] = {*read->x, *read->y,      *read->z,      *read->u,     *read->v,
                                 *read->w, *read->length, *read->energy, *read->weight};
        assert_memory_equal(values, ((double[]){1, 2, 3, 1, 0, 0, 1.5, 1000, 0.25}), sizeof values);
        assert_null(read->material);
    }
}

static void bare_columns_start_a_history_at_the_origin(void **state)
{
    (void)state;
    write_text_file("e.txt", "energy deposition\n0   0 0   1 0 0  2 5 \n2 0 0 0 1 0 1 4\n\n"
                             "-0 0.0 0 0 0 1 1 5\n0 0 1 0 0 1 1 3\n0 0 0 1 0 0 1 5\n");
    const tracks_read *read = read_tracks(&(tt_track_options){PATHS("e.txt")});
    expect_positions(read, "0 0 1 1 2");
    assert_true(read->segments.energy[3] == 3);
    assert_null(read->segments.weight);
}

static void faults_are_named_with_their_line(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"", "t.csv is empty"},
        {HEADER, "holds no tracks"},
        {"\xff\xfeh", "UTF-16"},
        {"\x1f\x8b", "compressed with gzip"},
        {"\xfd\x37zXZ", "compressed with xz; unpack it, or pipe a table in from xzcat"},
        {"BZh91AY&SY", "compressed with bzip2"},
        {"\x28\xb5\x2f\xfd", "compressed with zstd"},
        {"hello\n", "found neither a header"},
        {"0 0 0 1 0 0 1\n", "(but 7)"},
        {"1 0 0 1 0 0 1 5\n", "line 1: without a header"},
        {"history,x,y,z,u,v,length\n", "no column \"w\""},
        {"x,y,z,u,v,w,length,X\n", "columns 1 and 8 are both named"},
        {"x,y,z,u,v,w,length,Weight (g)\n", "would be ignored"},
        {HEADER ROW "0,1,2,3,1", "line 3: the row is cut short, with 5 of 10"},
        {HEADER ROW "0,1,2,3,1,0,0,1,5,1000,1\n", "line 3: more than the table's 10"},
        {HEADER ROW HEADER ROW, "line 3: the header appears again"},
        {"# " HEADER ROW "# " HEADER ROW, "line 3: the header appears again"},
        {HEADER ROW "#N/A,1,2,3,1,0,0,1,1,1\n", "line 3: column 1 (history) holds \"#N/A\""},
        {HEADER "-,cm,cm,cm,,,,cm,eV,\n" ROW, "holds units"},
        {HEADER ROW "0,1,2,3,1,0,0,1,\"1,000\",1\n", "keep to decimal points"},
        {HEADER "0,1,2,3,1,0,0,1,\"1,1\n", "not closed"},
        {HEADER "0,1,,3,1,0,0,1,1,1\n", "line 2: column 3 (y) is empty"},
        {HEADER "\n\n0,nan,2,3,1,0,0,1,1,1\n", "line 4: x is nan"},
        {HEADER "0,1,2,3,1,0,0,1e999,1,1\n", "line 2: length is inf"},
        {HEADER "0,1,2,3,1,0,0,-1,1,1\n", "line 2: length is negative"},
        {HEADER "0,1,2,3,0,0,0,1,1,1\n", "line 2: direction"},
        {HEADER "1.5,1,2,3,1,0,0,1,1,1\n", "line 2: history is 1.5"},
        {HEADER "-1,1,2,3,1,0,0,1,1,1\n", "line 2: history is -1"},
        {"x,y,z,u,v,w,length,material\n0,0,0,1,0,0,1,3e9\n", "line 2: material is 3000000000"}};
    for (size_t index = 0; index < sizeof faults / sizeof *faults; index++) {
        write_text_file("t.csv", faults[index][0]);
        expect_refusal(&(tt_track_options){PATHS("t.csv")}, faults[index][1]);
    }
    write_text_file("t.csv", HEADER ROW);
    expect_refusal(&(tt_track_options){PATHS("t.csv"), .inactive = 1}, "--inactive needs OpenMC");
    expect_refusal(&(tt_track_options){PATHS(".")}, "is a directory");
    expect_refusal(&(tt_track_options){PATHS("absent.csv")}, "can't open absent.csv");
    expect_refusal(&(tt_track_options){PATHS("/dev/zero")}, "binary");
}

static void every_kind_of_input_is_known_when_compressed(void **state)
{
    (void)state;
    write_text_file("t.h5", "\xfd\x37zXZ");
    expect_refusal(&(tt_track_options){PATHS("t.h5")}, "t.h5 is compressed with xz; unpack it");
    write_text_file("in.bz2", "BZh91AY&SY");
    static const char *const commands[] = {"merge in.bz2 -o f.csv", "compare in.bz2 in.bz2",
                                           "walk --problem in.bz2 --histories 1 -o f.csv"};
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++) {
        expect_text(expect_status(2, "tracktally %s", commands[index])->err,
                    "compressed with bzip2");
    }
}

static void a_line_past_the_limit_is_refused(void **state)
{
    (void)state;
    const int widths[] = {TT_MAX_LINE_BYTES + 1, 2 * TT_BLOCK_BYTES};
    for (int index = 0; index < 2; index++) {
        FILE *file = fopen("t.csv", "w");
        fprintf(file, HEADER ROW "%*d\n", widths[index], 0);
        fclose(file);
        expect_refusal(&(tt_track_options){PATHS("t.csv")}, "line 3: longer than the limit");
    }
}

/* Rows of this odd length put a block's end at every place in a row, CRLF included. */
static void lines_are_counted_across_blocks(void **state)
{
    (void)state;
    static const char row[] = "0,1,2,3,1,0,0,1.5,1000,0.25\r\n";
    const int rows = TT_BLOCK_BYTES / (int)strlen(row) + 10;
    const int cut = (TT_BLOCK_BYTES - (int)strlen(HEADER)) % (int)strlen(row);
    for (int padding = cut; padding < cut + 3; padding++) {
        FILE *file = fopen("t.csv", "w");
        fprintf(file, "%*s" HEADER, padding, "");
        for (int count = 0; count < rows; count++) {
            fputs(row, file);
        }
        fputs("0,1", file);
        fclose(file);
        char expected[64];
        snprintf(expected, sizeof expected, "line %d: the row is cut short", rows + 2);
        expect_refusal(&(tt_track_options){PATHS("t.csv")}, expected);
    }
}

static tt_track_writer *start_writing(const char *path, const tt_segments *segments,
                                      int64_t histories)
{
    tt_track_writer *writer;
    assert_int_equal(tt_track_writer_create(path, TT_ALL_FIELDS, 0, histories, &writer, NULL),
                     TT_OK);
    assert_int_equal(tt_track_writer_append(writer, segments, NULL), TT_OK);
    assert_false(file_exists(path));
    return writer;
}

static void expect_same(const tt_buffer *read, const tt_segments *written)
{
    const tt_segments segments = tt_buffer_segments(read);
    const tt_fields got = tt_fields_of(&segments);
    const tt_fields want = tt_fields_of(written);
    assert_int_equal(read->count, written->count);
    for (int field = 0; field < TT_FIELD_COUNT; field++) {
        assert_memory_equal(got.field[field].data, want.field[field].data,
                            read->count * want.field[field].size);
    }
}

static void written_tracks_read_back_bit_for_bit(void **state)
{
    (void)state;
    tt_buffer buffer = random_segments(1, 40000, 5, 3);
    memcpy(buffer.x, (double[]){-0.0, 5e-324, -2.2250738585072014e-308, DBL_MAX},
           4 * sizeof(double));
    const tt_segments segments = tt_buffer_segments(&buffer);
    const char *const paths[] = {"all.csv", "all.H5"};
    for (int index = 0; index < 2; index++) {
        tt_track_writer *writer = start_writing(paths[index], &segments, 40007);
        assert_int_equal(tt_track_writer_finish(writer, NULL), TT_OK);
        tt_track_writer_destroy(writer);
        const tt_track_options options = {PATHS(paths[index])};
        const tracks_read *read = read_tracks(&options);
        expect_same(&read->segments, &segments);
        assert_int_equal(read->histories, index == 0 ? 40000 : 40007);
        const tt_segments part = tt_segments_slice(&segments, 30000, 5000);
        expect_same(&read_positions(&options, 30000, 35000)->segments, &part);
    }
    expect_refusal(&(tt_track_options){PATHS("all.H5"), .histories = 9}, "stands for 40007");
    assert_int_equal(truncate("all.H5", 100000), 0);
    expect_refusal(&(tt_track_options){PATHS("all.H5")}, "cut short");
    tt_track_writer_destroy(start_writing("unfinished.h5", &segments, 40000));
    expect_status(1, "ls -A | grep unfinished");
    tt_buffer_free(&buffer);
}

static void responses_come_by_column(void **state)
{
    (void)state;
    tt_response_list list = {0};
    write_text_file("a.csv", "Rate by energy\nEnergy Low;Energy High;n,g;Material;note;heat\n"
                             "1;2;0,5;7;fast;3\n0;1;0,25;7;slow;4\n");
    write_text_file("b.csv", "# energy dose\n1 2\n10 20\n");
    assert_int_equal(tt_response_list_read(&list, "a.csv", NULL), TT_OK);
    assert_int_equal(tt_response_list_read(&list, "b.csv", NULL), TT_OK);
    assert_int_equal(list.response_count, 3);
    const tt_response *rate = &list.responses[0];
    const tt_response *dose = &list.responses[2];
    assert_string_equal(rate->name, "n,g");
    assert_true(rate->rows == 2 && rate->energy[1] == 1 && rate->energy_high[1] == 2);
    assert_true(rate->value[1] == 0.5 && rate->material[1] == 7 && list.responses[1].value[0] == 4);
    assert_true(dose->energy_high == NULL && dose->material == NULL && dose->value[1] == 20);

    static const char *const faults[][2] = {
        {"1,2\n", "needs a header"},
        {"energy,a\n", "no rows"},
        {"energy (J),a\n1,2\n", "must be in eV, keV, MeV or GeV"},
        {"energy_low_keV,energy_high,a\n1,2,3\n", "a unit to both"},
        {"energy\n1\n", "no named column"},
        {"energy_low,a\n1,2\n", "no column \"energy_high\""},
        {"energy,a,A\n1,2,3\n", "both named"},
        {"energy,Dose\n1,2\n", "an earlier file"},
        {"energy,a\n1,2\n2,nan\n", "line 3: a is nan"},
        {"energy,a\n1,2\n2,?\n", "line 3: column 2 (a)"},
        {"energy,a\n1,2\n5,1\n1,3\n", "line 4: energy 1 is already covered by line 2"},
        {"energy_low,energy_high,a\n2,1,1\n", "line 2: energy_low 2 is not below"},
        {"energy_low,energy_high,a\n0,2,1\n1,3,1\n", "line 3: energy 1 is already covered"}};
    for (size_t index = 0; index < sizeof faults / sizeof *faults; index++) {
        tt_error error;
        write_text_file("c.csv", faults[index][0]);
        assert_int_equal(tt_response_list_read(&list, "c.csv", &error), TT_BAD_INPUT);
        expect_text(error.message, faults[index][1]);
        assert_int_equal(list.response_count, 3);
    }
    tt_response_list_free(&list);
}

static void a_response_obeys_the_unit_of_its_energies(void **state)
{
    (void)state;
    tt_response_list list = {0};
    write_text_file("a.csv", "Energy (MeV),dose (pSv cm2)\n4.1,7\n");
    write_text_file("b.csv", "energy_low [keV],energy_high [MeV],rate\n2,3,1\n");
    write_text_file("c.csv", "energy_MeV,energy\n2,3\n");
    for (char path[] = "a.csv"; *path <= 'c'; ++*path) {
        assert_int_equal(tt_response_list_read(&list, path, NULL), TT_OK);
    }
    const tt_response *read = list.responses;
    assert_true(*read[0].energy == 4.1e6 && *read[0].value == 7);
    assert_true(*read[1].energy == 2e3 && *read[1].energy_high == 3e6);
    assert_true(*read[2].energy == 3 && *read[2].value == 2);
    tt_response_list_free(&list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_segment),
        cmocka_unit_test(bare_columns_start_a_history_at_the_origin),
        cmocka_unit_test(faults_are_named_with_their_line),
        cmocka_unit_test(every_kind_of_input_is_known_when_compressed),
        cmocka_unit_test(a_line_past_the_limit_is_refused),
        cmocka_unit_test(lines_are_counted_across_blocks),
        cmocka_unit_test(written_tracks_read_back_bit_for_bit),
        cmocka_unit_test(responses_come_by_column),
        cmocka_unit_test(a_response_obeys_the_unit_of_its_energies),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
