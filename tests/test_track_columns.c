/* Which column of a track file holds what, in which unit, and for which kind of particle. */
#include "io/text/units.h"
#include "tests/support/command.h"
#include "tests/support/openmc.h"
#include "tests/support/random.h"
#include "tests/support/tracks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TABLE OPTIONS(PATHS("t.csv"))
#define PLAIN "x,y,z,u,v,w,length"
#define ROW_IN_MM "0,10,20,30,1,0,0,15,4.1,0.25\n"

static void expect_the_segment(const tt_track_details *details)
{
    const tt_buffer *read = &read_tracks_with(TABLE, details)->segments;
    assert_int_equal(read->count, 1);
    const double values[] = {*read->x, *read->y,      *read->z,      *read->u,     *read->v,
                             *read->w, *read->length, *read->energy, *read->weight};
    assert_memory_equal(values, ((double[]){1, 2, 3, 1, 0, 0, 1.5, 4.1e6, 0.25}), sizeof values);
}

static void a_column_that_looks_like_a_missing_one_is_refused_by_name(void **state)
{
    (void)state;
    static const char *const lookalikes[][2] = {{"particle_weight", "weight"}, {"WGT", "weight"},
                                                {"preWght", "weight"},         {"wt", "weight"},
                                                {"eventID", "history"},        {"NPS", "history"},
                                                {"History No", "history"},     {"evt", "history"}};
    for (size_t index = 0; index < sizeof lookalikes / sizeof *lookalikes; index++) {
        const char *name = lookalikes[index][0];
        const char *role = lookalikes[index][1];
        const bool is_weight = strcmp(role, "weight") == 0;
        char text[128];
        snprintf(text, sizeof text, PLAIN ",%s\n0,0,0,1,0,0,1,7\n0,0,0,1,0,0,1,7\n", name);
        write_text_file("t.csv", text);
        snprintf(text, sizeof text, "%s=%s", role, name);
        expect_refusal(TABLE, text);
        const tracks_read *read = read_tracks_with(TABLE, DETAILS(.columns = text));
        assert_true(is_weight ? read->segments.weight[1] == 7 : read->histories == 1);
        snprintf(text, sizeof text, "%s=", role);
        read = read_tracks_with(TABLE, DETAILS(.columns = text));
        assert_true(read->segments.weight == NULL && read->histories == 2);
    }
    write_text_file("t.csv", "history,event," PLAIN ",wgt,weight\n0,5,0,0,0,1,0,0,1,7,2\n");
    assert_true(*read_tracks(TABLE)->segments.weight == 2);
}

static void columns_under_a_header_are_never_read_by_position(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "posX,posY,posZ,dirX,dirY,dirZ,ekin,stepLen\n0,0,0,1,0,0,5,2\n",
        "# posX posY posZ dirX dirY dirZ ekin stepLen\n0 0 0 1 0 0 5 2\n",
        "# posX posY posZ dirX dirY dirZ ekin stepLen\n0,0,0,1,0,0,5,2\n",
        "Run 7\nposX;posY;posZ;dirX;dirY;dirZ;ekin;stepLen\n\n0;0;0;1;0;0;5;2\n"};
    const char *columns = "x=posX,y=posY,z=posz, u = dirX,v=dirY,w=dirZ,energy=ekin,length=stepLen";
    for (size_t index = 0; index < sizeof tables / sizeof *tables; index++) {
        write_text_file("t.csv", tables[index]);
        expect_refusal(TABLE, "--columns x=COLUMN which of these it is: posX, posY");
        const tt_buffer *read = &read_tracks_with(TABLE, DETAILS(.columns = columns))->segments;
        assert_true(*read->length == 2 && *read->energy == 5);
    }
}

static void a_title_that_names_the_axes_is_a_header(void **state)
{
    (void)state;
    static const char *const titles[] = {"# columns: px py pz dx dy dz e l", "X1|Y1|Z1|a|b|c|e|l",
                                         "# pX (mm) pY (mm) pZ (mm) a b c e (MeV) step size (mm)"};
    for (size_t index = 0; index < sizeof titles / sizeof *titles; index++) {
        char text[128];
        snprintf(text, sizeof text, "%s\n0 0 0 1 0 0 5 2\n", titles[index]);
        write_text_file("t.csv", text);
        expect_refusal(TABLE, "say with --columns");
    }
}

static void a_unit_in_a_title_draws_a_warning(void **state)
{
    (void)state;
    write_text_file("t.csv",
                    "Lengths in mm.\n# E: MeV\nhistory," PLAIN ",energy,weight\n" ROW_IN_MM);
    expect_text(read_tracks(TABLE)->warning, "mentions mm, but cm, eV and s are assumed");
    tt_track_details *details = DETAILS(.length_unit = "mm");
    assert_string_equal(read_tracks_with(TABLE, details)->warning, "");
    details->needed = TT_ENERGY;
    expect_text(read_tracks_with(TABLE, details)->warning, "--energy-unit");
    write_text_file("t.csv", "14 MeV on 5 mm of lead\nhistory," PLAIN ",energy,weight\n" ROW_IN_MM);
    assert_string_equal(read_tracks_with(TABLE, DETAILS(.needed = TT_ENERGY))->warning, "");
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    write_text_file("t.csv", PLAIN ",a\n0,0,0,1,0,0,1,1\n");
    static const char *const faults[][2] = {{"mass=a", "expected NAME=COLUMN"},
                                            {"weight", "expected NAME=COLUMN"},
                                            {"weight=b", "no column \"b\""},
                                            {"weight=a,weight=x", "gives weight twice"},
                                            {"weight=a,energy=a", "to both energy and weight"}};
    for (size_t index = 0; index < sizeof faults / sizeof *faults; index++) {
        expect_refusal_with(TABLE, DETAILS(.columns = faults[index][0]), faults[index][1]);
    }
    expect_refusal_with(TABLE, DETAILS(.length_unit = "km"), "expected um, mm, cm or m");
    expect_refusal_with(TABLE, DETAILS(.energy_unit = "meV"), "expected eV, keV, MeV or GeV");
    expect_refusal_with(TABLE, DETAILS(.time_unit = "mm"), "expected ns, us, ms or s");
    expect_refusal_with(TABLE, DETAILS(.statepoint = "s.h5"), "--statepoint needs OpenMC's");
    expect_refusal_with(TABLE, &(tt_track_details){0}, "has a size of 0");
}

static void units_come_from_names_and_options(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "history,x (mm),y (mm),z (mm),u,v,w,length (mm),Energy (MeV),weight (-)\n" ROW_IN_MM,
        "history,x[mm],y[mm],z[mm],u,v,w,length[mm],E[MeV],weight\n" ROW_IN_MM,
        "history,X_MM,Y_MM,Z_MM,u,v,w,length/mm,energy_mev,weight\n" ROW_IN_MM,
        "history x (m) y (um) z (cm) u v w length (mm) E (keV) weight\n"
        "0 0.01 2e4 3 1 0 0 15 4100 0.25\n"};
    for (size_t index = 0; index < sizeof tables / sizeof *tables; index++) {
        write_text_file("t.csv", tables[index]);
        expect_the_segment(DETAILS(.needed = TT_ENERGY));
    }
    write_text_file("t.csv", "history," PLAIN ",energy,weight\n" ROW_IN_MM);
    expect_the_segment(DETAILS(.length_unit = "mm", .energy_unit = "MeV"));
}

static void units_in_doubt_are_refused(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"x (in),y (in),z (in),u,v,w,length (in),energy\n", "column \"x (in)\" is in \"in\""},
        {"x (mm),y (mm),z (mm),u,v,w,length,energy\n", "has a unit and \"length\" has none"},
        {PLAIN ",energy (meV)\n", "is in \"meV\""},
        {PLAIN ",energy\n# mm,mm,mm,,,,mm,MeV\n", "line 2 holds units"}};
    for (size_t index = 0; index < sizeof faults / sizeof *faults; index++) {
        write_text_file("t.csv", faults[index][0]);
        expect_refusal_with(TABLE, DETAILS(.needed = TT_ENERGY), faults[index][1]);
    }
    write_text_file("t.csv", "x_mm,y_mm,z_mm,u,v,w,length_mm\n");
    expect_refusal_with(TABLE, DETAILS(.length_unit = "m"), "in mm, but --length-unit says m");
}

/* So an energy that is written as a group edge stays on it. */
static void a_unit_moves_the_decimal_mark_exactly(void **state)
{
    (void)state;
    random_stream stream = {3};
    for (int trial = 0; trial < 20000; trial++) {
        const long long digits = random_integer(&stream, -99999999, 99999999);
        const int exponent = (int)random_integer(&stream, -12, 3);
        const int shift = (int)random_integer(&stream, -4, 9);
        char text[2][48];
        snprintf(text[0], sizeof *text, "%llde%d", digits, exponent);
        snprintf(text[1], sizeof *text, "%llde%d", digits, exponent + shift);
        assert_true(tt_shift_decimal(strtod(text[0], NULL), shift) == strtod(text[1], NULL));
    }
}

static void a_geant4_ntuple_needs_its_units(void **state)
{
    (void)state;
    write_text_file("t.csv", "#class tools::wcsv::ntuple\n#title x y steps\n#separator 44\n"
                             "#vector_separator 59\n#column int eventID\n#column double preX\n"
                             "#column double y0\n#column double z0\n#column double x1\n"
                             "#column double y1\n#column double z1\n#column string process\n"
                             "#column double ekin\n#column float weight\n"
                             "0,10,20,30,25,20,30,compt,4.1,0.25\n");
    expect_refusal(TABLE, "--columns x0=COLUMN");
    tt_track_details *details = DETAILS(.columns = "history=eventID,x0=preX,energy=ekin");
    expect_refusal_with(TABLE, details, "does not state its units; give --length-unit");
    details->length_unit = "mm";
    assert_null(read_tracks_with(TABLE, details)->segments.energy);
    details->needed = TT_ENERGY;
    expect_refusal_with(TABLE, details, "give --energy-unit");
    details->energy_unit = "MeV";
    expect_the_segment(details);
}

static void an_ntuple_may_be_saved_again_or_joined(void **state)
{
    (void)state;
    expect_status(0, "{ echo '#title x y z of steps'; printf '#column double %%s\\n' history x y z "
                     "u v w length energy weight; printf '" ROW_IN_MM "'; } > ntuple");
    const tt_track_details *details = DETAILS(.length_unit = "mm", .energy_unit = "MeV");
    static const char *const edits[] = {"",          "/^#/s/$/,,,/",     "s/,/;/g; s/[.]/,/g",
                                        "s/,/\\t/g", "1i Run of Monday", "s/^#.*/\"&\",,/"};
    for (size_t index = 0; index < sizeof edits / sizeof *edits; index++) {
        expect_status(0, "sed '%s' ntuple > t.csv", edits[index]);
        expect_the_segment(details);
        expect_refusal(TABLE, "does not state its units");
    }
    expect_status(0, "cat ntuple ntuple > t.csv");
    assert_int_equal(read_tracks_with(TABLE, details)->segments.count, 2);
    expect_status(0, "sed s/energy/edep/ ntuple >> t.csv");
    expect_refusal_with(TABLE, details, "line 34: another ntuple starts");
}

static void the_particle_column_selects_rows_but_not_histories(void **state)
{
    (void)state;
    write_text_file("t.csv", "history," PLAIN ",Particle\n0,0,0,0,1,0,0,1,gamma\n"
                             "1,0,0,0,1,0,0,1,Neutron\n2,0,0,0,1,0,0,1,22\n2,0,0,0,1,0,0,1,C12\n");
    const tracks_read *read = read_tracks(OPTIONS(PATHS("t.csv"), .particle = "photon"));
    expect_positions(read, "0 2");
    assert_true(read->histories == 3 && *read->warning == '\0');
    assert_string_equal(read->particle, "photon");
    expect_positions(read_tracks(OPTIONS(PATHS("t.csv"), .particle = "1000060120")), "2");
    read = read_tracks(OPTIONS(PATHS(piped("t.csv")), .particle = "2112"));
    assert_true(read->segments.count == 1 && read->histories == 3);
    read = read_tracks(TABLE);
    expect_positions(read, "0 1 2 2");
    expect_text(read->warning, "(1000060120+neutron+photon), and all are summed");
    expect_refusal(OPTIONS(PATHS("t.csv"), .particle = "e-"), "no particle of the kind electron");

    expect_status(0, "echo 3,0,0,0,1,0,0,1,unicorn >> t.csv");
    assert_int_equal(read_tracks(TABLE)->segments.count, 5);
    expect_refusal(OPTIONS(PATHS("t.csv"), .particle = "22"), "line 6: column 9 (Particle) holds");
    write_text_file("t.csv", "history," PLAIN ",PDGcode\n0,0,0,0,1,0,0,1,22\n");
    expect_text(read_tracks(TABLE)->warning, "\"PDGcode\" of t.csv looks like the kind");
    expect_refusal(OPTIONS(PATHS("t.csv"), .particle = "22"), "--columns particle=COLUMN");
}

static void datasets_follow_the_rules_of_columns(void **state)
{
    (void)state;
    const hid_t file = create_openmc_file("t.h5", "tracktally_tracks");
    H5Adelete(file, "version");
    put_attribute(file, "version", 2, (int32_t[]){1, 0});
    static const struct {
        const char *name;
        double values[2];
    } columns[] = {{"history", {0, 1}}, {"x0_mm", {0, 10}},   {"y0_mm", {0, 0}},
                   {"z0_mm", {0, 0}},   {"x1_mm", {5, 10}},   {"y1_mm", {0, 30}},
                   {"z1_mm", {0, 0}},   {"wgt", {0.5, 0.25}}, {"particle", {2112, 22}}};
    for (size_t index = 0; index < sizeof columns / sizeof *columns; index++) {
        put_dataset(file, columns[index].name, H5T_NATIVE_DOUBLE, 1, &(hsize_t){2},
                    columns[index].values);
    }
    H5Fclose(file);
    const tt_track_options *options = OPTIONS(PATHS("t.h5"), .particle = "photon");
    expect_refusal(options, "t.h5: column \"wgt\" looks like the weight");
    const tt_buffer *read = &read_tracks_with(options, DETAILS(.columns = "weight=wgt"))->segments;
    assert_true(read->count == 1 && *read->x == 1 && *read->v == 1 && *read->length == 3);
    assert_true(*read->weight == 0.25);
}

static void a_response_that_may_be_in_mev_draws_a_warning(void **state)
{
    (void)state;
    write_text_file("t.csv", "history," PLAIN ",energy (eV)\n0,0,0,0,1,0,0,1,0.025\n");
    static const char *const tables[][2] = {
        {"# ICRP 116, energies in MeV\nenergy,dose\n0.01,3\n20,9\n", "a title mentions MeV"},
        {"ICRP 116 (keV)\nenergy,dose\n0.01,3\n20,9\n", "\"energy (keV)\""},
        {"energy,dose\n1e-9,3\n1e4,9\n", "warning: r.csv: energies of 1e-09 to 10000 look like"},
        {"energy_low,energy_high,a\n0,6.25e-7,3\n6.25e-7,20,9\n", "\"energy_low (MeV)\""},
        {"# in MeV\nenergy (MeV),dose\n1e-9,3\n1e4,9\n", NULL},
        {"energy (eV),dose\n1e-9,3\n1e4,9\n", NULL},
        {"# up to 20 MeV\nenergy,dose\n1e-9,3\n2e7,9\n", NULL},
        {"energy_low,energy_high,a\n0,0.625,3\n", NULL}};
    for (size_t index = 0; index < sizeof tables / sizeof *tables; index++) {
        write_text_file("r.csv", tables[index][0]);
        const char *said =
            expect_status(0, "tracktally tally t.csv --cube 1,4 --response r.csv -o f.csv")->err;
        if (tables[index][1] != NULL) {
            expect_text(said, tables[index][1]);
        } else {
            assert_null(strstr(said, "warning"));
        }
    }
}

static void an_energy_column_with_a_unit_is_read_only_if_needed(void **state)
{
    (void)state;
    static const char *const tables[] = {PLAIN ",energy_MeV\n0,0,0,1,0,0,1,\n",
                                         PLAIN ",E[MeV]\n0,0,0,1,0,0,1,nan\n"};
    for (size_t index = 0; index < sizeof tables / sizeof *tables; index++) {
        write_text_file("t.csv", tables[index]);
        assert_int_equal(read_tracks(TABLE)->segments.count, 1);
        expect_refusal_with(TABLE, DETAILS(.needed = TT_ENERGY), "line 2");
    }
}

static void a_missing_position_suggests_the_ends(void **state)
{
    (void)state;
    write_text_file("t.csv", "preX,preY,preZ,postX,postY,postZ\n0,0,0,1,0,0\n");
    expect_refusal(TABLE, "name x0, y0, z0, x1, y1 and z1");
    expect_refusal_with(TABLE, DETAILS(.columns = "x=preX,y=preY,z=preZ"), "x1, y1 and z1");
}

static void a_column_that_looks_like_the_particle_draws_a_warning(void **state)
{
    (void)state;
    static const char *const names[] = {"particleID",   "pid",           "ptype",  "p_name",
                                        "ParticleCode", "Particle Type", "stepID", "rapidity"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        char text[128];
        snprintf(text, sizeof text, "history," PLAIN ",%s\n0,0,0,0,1,0,0,1,22\n", names[index]);
        write_text_file("t.csv", text);
        assert_int_equal(strstr(read_tracks(TABLE)->warning, "are summed") != NULL, index < 6);
    }
}

static void a_title_that_gives_sizes_by_axis_is_no_header(void **state)
{
    (void)state;
    static const char *const titles[] = {
        "# mesh nx ny nz = 10 10 10", "# box Lx Ly Lz: 10 10 10", "# mesh by nx ny nz",
        "# mesh nx ny nz = 8 8 8, box Lx Ly Lz (cm) = .5 .5 .5", "# box 5 mm 5 mm 5 mm"};
    for (size_t index = 0; index < sizeof titles / sizeof *titles; index++) {
        char text[128];
        snprintf(text, sizeof text, "%s\n0 0 0 1 0 0 5 1e6\n", titles[index]);
        write_text_file("t.csv", text);
        const tt_buffer *read = &read_tracks(TABLE)->segments;
        assert_true(read->count == 1 && *read->length == 5 && *read->energy == 1e6);
    }
}

static void a_name_of_geant4_and_its_code_are_one_kind(void **state)
{
    (void)state;
    static const char *const kinds[][2] = {{"kaon0", "311"},
                                           {"anti_kaon0", "-311"},
                                           {"anti_lambda", "-3122"},
                                           {"xi-", "3312"},
                                           {"xi0", "3322"},
                                           {"omega-", "3334"},
                                           {"anti_sigma+", "-3222"},
                                           {"anti_nu_e", "-12"},
                                           {"anti_deuteron", "-1000010020"},
                                           {"anti_He3", "-1000020030"},
                                           {"Fe56", "1000260569"},
                                           {"Fe56[846.778]", "1000260560"},
                                           {"proton", "1000010010"},
                                           {"geantino", "geantino"}};
    for (size_t index = 0; index < sizeof kinds / sizeof *kinds; index++) {
        char text[192];
        snprintf(text, sizeof text,
                 "history," PLAIN ",particle\n0,0,0,0,1,0,0,1,%s\n"
                 "1,0,0,0,1,0,0,1,gamma\n2,0,0,0,1,0,0,1,%s\n",
                 kinds[index][0], kinds[index][1]);
        write_text_file("t.csv", text);
        expect_positions(read_tracks(OPTIONS(PATHS("t.csv"), .particle = "gamma")), "1");
        expect_positions(read_tracks(OPTIONS(PATHS("t.csv"), .particle = kinds[index][0])), "0 2");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_that_looks_like_a_missing_one_is_refused_by_name),
        cmocka_unit_test(columns_under_a_header_are_never_read_by_position),
        cmocka_unit_test(a_title_that_names_the_axes_is_a_header),
        cmocka_unit_test(a_unit_in_a_title_draws_a_warning),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(units_come_from_names_and_options),
        cmocka_unit_test(units_in_doubt_are_refused),
        cmocka_unit_test(a_unit_moves_the_decimal_mark_exactly),
        cmocka_unit_test(a_geant4_ntuple_needs_its_units),
        cmocka_unit_test(an_ntuple_may_be_saved_again_or_joined),
        cmocka_unit_test(the_particle_column_selects_rows_but_not_histories),
        cmocka_unit_test(datasets_follow_the_rules_of_columns),
        cmocka_unit_test(a_response_that_may_be_in_mev_draws_a_warning),
        cmocka_unit_test(an_energy_column_with_a_unit_is_read_only_if_needed),
        cmocka_unit_test(a_missing_position_suggests_the_ends),
        cmocka_unit_test(a_column_that_looks_like_the_particle_draws_a_warning),
        cmocka_unit_test(a_title_that_gives_sizes_by_axis_is_no_header),
        cmocka_unit_test(a_name_of_geant4_and_its_code_are_one_kind),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
