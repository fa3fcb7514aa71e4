/* Response files with a particle column, and --particle for each tally of a pass. */
#include "tests/support/command.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* In one voxel of unit volume: neutrons with 1 and 2 cm, a photon with 4 cm, an electron with 8. */
#define TRACKS                                                                                     \
    "history,x,y,z,u,v,w,length,energy,material,particle\n"                                        \
    "0,0,0,0,1,0,0,1,10,1,neutron\n0,0,0,0,1,0,0,4,10,1,gamma\n"                                   \
    "1,0,0,0,1,0,0,8,10,1,e-\n1,0,0,0,1,0,0,2,20,2,2112\n"
#define TABLES "particle,energy,dose\nphoton,0,100\nneutron,0,0\nneutron,40,40\nphoton,40,500\n"
#define MESH "--x 0:16:1 --y -0.125:0.125:1 --z -0.125:0.125:1 "
#define TALLY "tracktally tally t.csv --interpolation linear-linear " MESH

static double total_of(const char *path, const char *column)
{
    double value = NAN;
    assert_int_equal(read_csv_column(path, column, &value, 1), 1);
    return 2 * value;
}

static void each_choice_of_particle_takes_its_rows(void **state)
{
    (void)state;
    write_text_file("t.csv", TRACKS);
    static const struct {
        const char *table, *option;
        double dose;
    } cases[] = {
        {TABLES, "--particle all", 10 + 40 + 800},
        {TABLES, "--particle neutron", 50},
        {TABLES, "--particle 22", 800},
        {"Dose table\nEnergy;dose;PARTICLE\n0;1,5;2112\n40;1,5;2112\n\n0;2;\"Gamma\"\n40;2;22\n",
         "--particle ALL", 4.5 + 8},
        {"particle,material,energy_low,energy_high,dose\nneutron,1,0,99,3\nneutron,2,0,99,"
         "5\nphoton,2,0,99,7\ne-,1,0,99,11\n",
         "--particle all", 3 + 10 + 88},
        {"energy,dose\n0,1\n40,1\n", "--particle all", 15},
        {"particle,energy,dose\nneutron,0,1\nneutron,40,1\n", "--particle all", 3},
        /* Without a choice to make, the column is the note that it was in release 1.0. */
        {"particle,energy,dose\nneutron,0,1\n,40,1\n", "", 15},
        {"particle,energy,dose\nfast n,0,1\nfast n,40,1\n", "--particle neutron", 3},
        {"energy,particle,dose\n0,0.5,1\n40,3,1\n", "", 15},
    };
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        write_text_file("r.csv", cases[n].table);
        expect_status(0, TALLY "--response r.csv %s -o f.csv", cases[n].option);
        assert_true(total_of("f.csv", "dose") == cases[n].dose);
    }
}

static void tables_that_leave_a_doubt_are_refused(void **state)
{
    (void)state;
    write_text_file("t.csv", TRACKS);
    static const char *const cases[][3] = {
        {TABLES, "", "tables for several particles"},
        {TABLES, "--particle electron", "no row is for the particle electron"},
        {TABLES, "--particle neutrino", "neutrino"},
        {TABLES "photon,40,1\n", "--particle all",
         "line 6: energy 40 is already covered by line 5"},
        {TABLES ",50,1\n", "--particle neutron", "line 6: particle is \"\""},
        {TABLES "fotons,50,1\n", "--particle all", "line 6: particle is \"fotons\""},
        {"particle,energy,dose\nneutrons,0,1\nphotons,40,1\n", "", "line 2: particle is"},
        {"particle,energy,dose\nneutron,0,1\nneutron,40,1\n", "--particle photon", "no row is for"},
        {"kind,energy,dose\nneutron,0,1\nphoton,40,1\n", "--particle all",
         "\"kind\" tells particles apart"},
        /* As MCNP and older versions of OpenMC count them. */
        {"particle,energy,dose\n1,0,1\n1,40,1\n2,5,9\n", "--particle neutron",
         "line 2: particle is \"1\""},
        {"particle,energy,dose\n0,0,1\n0,40,1\n1,5,9\n", "", "line 2: particle is \"0\""},
        {"particle,energy,dose\n1,0,1\n1,40,1\n", "--particle all", "line 2: particle is \"1\""},
        {"pdg,energy,dose\n2112,0,1\n22,40,1\n", "--particle all", "\"pdg\" tells particles apart"},
    };
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        write_text_file("r.csv", cases[n][0]);
        expect_text(expect_status(2, TALLY "--response r.csv %s -o f.csv", cases[n][1])->err,
                    cases[n][2]);
    }
    write_text_file("r.csv", TABLES);
    expect_text(expect_status(2, "cut -d, -f1-10 t.csv | tracktally tally - --cube 1,1 --particle "
                                 "all --response r.csv -o f.csv")
                    ->err,
                "particle");
}

static void another_particles_table_is_refused_without_a_choice_too(void **state)
{
    (void)state;
    write_text_file("mixed.csv", TRACKS);
    write_text_file("any.csv", "energy,heat\n0,1\n40,1\n");
    write_text_file("n.csv", "particle,energy,dose\nneutron,0,1\nneutron,40,1\n");
    write_text_file("p.csv", "particle,energy,dose\n22,0,3\n22,40,3\n");
    expect_status(0, "grep 'history\\|gamma' mixed.csv >t.csv && "
                     "tracktally convert mixed.csv --particle photon -o t.h5");
    static const char *const tallies[] = {"tracktally tally t.csv", "tracktally tally t.h5",
                                          "cat t.csv | tracktally tally -"};
    for (size_t n = 0; n < sizeof tallies / sizeof *tallies; n++) {
        const char *options = MESH "--response any.csv -o f.csv --response";
        expect_text(expect_status(2, "%s %s n.csv", tallies[n], options)->err,
                    "dose is for the particle neutron, but the tracks are of the kind photon");
        assert_false(file_exists("f.csv"));
        expect_status(0, "%s %s p.csv", tallies[n], options);
        assert_true(total_of("f.csv", "dose") == 3 * total_of("f.csv", "heat"));
        expect_status(0, "rm f.csv");
    }
}

static void one_table_in_mev_among_others_is_warned_of(void **state)
{
    (void)state;
    write_text_file("t.csv", TRACKS);
    static const char *const cases[][2] = {
        {"neutron,1e-3,1\nneutron,2e7,1\nphoton,0.01,1\nphoton,1e4,1\n",
         "photon energies of 0.01 to 10000 look like MeV"},
        {"neutron,1e-9,1\nneutron,20,1\nphoton,1e4,1\nphoton,2e7,1\n",
         "neutron energies of 1e-09 to 20 look like MeV"},
        {"neutron,1e-5,1\nneutron,20,1\nphoton,10,1\nphoton,1e4,1\n", NULL},
    };
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        write_text_file("rows", cases[n][0]);
        const char *said = expect_status(0, "(echo particle,energy,dose; cat rows) >r.csv && " TALLY
                                            "--response r.csv --particle all -o f.csv")
                               ->err;
        assert_int_equal(strstr(said, "look like MeV") != NULL, cases[n][1] != NULL);
        expect_text(said, cases[n][1] != NULL ? cases[n][1] : "Scored");
    }
}

static void kinds_without_a_table_of_their_own_are_warned_of(void **state)
{
    (void)state;
    write_text_file("t.csv", TRACKS "1,0,0,0,1,0,0,0,10,1,alpha\n");
    static const char *const cases[][2] = {
        {TABLES, "dose has no rows for, and so leaves out: electron\n"},
        {"particle,energy,dose\nneutron,0,1\nneutron,40,1\n", "leaves out: electron, photon\n"},
        {"energy,dose\n0,1\n40,1\n", "dose has no particle column"},
    };
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        write_text_file("r.csv", cases[n][0]);
        expect_text(expect_status(0, TALLY "--response r.csv --particle all -o f.csv")->err,
                    cases[n][1]);
        expect_status(1, TALLY "--response r.csv --particle n -o f.csv 2>&1 | grep 'warning: res'");
    }
}

static void a_result_keeps_the_particles_of_its_tables(void **state)
{
    (void)state;
    write_text_file("t.csv", TRACKS);
    write_text_file("r.csv", TABLES);
    expect_status(0, TALLY "--particle all --response r.csv -o a.h5 -o a.csv");
    expect_status(
        0, "tracktally merge a.h5 -o b.csv && cmp a.csv b.csv && tracktally compare a.h5 a.csv");
    expect_status(0, "sed -i s/neutron/proton/ r.csv && " TALLY
                     "--particle all --response r.csv -o c.h5");
    expect_text(expect_status(2, "tracktally merge a.h5 c.h5 -o d.h5")->err,
                "different particles in their responses");
}

static void each_tally_of_a_pass_has_its_own_particle(void **state)
{
    (void)state;
    write_text_file("t.csv", TRACKS);
    write_text_file("r.csv", TABLES);
    const char *said =
        expect_status(0, TALLY "-o any.csv --and " MESH "--particle neutron -o n.csv --and " MESH
                               "--response r.csv -o n_dose.csv --and " MESH
                               "--particle all --response r.csv -o dose.csv")
            ->err;
    expect_text(said, "Tally 3: n_dose.csv (particle: neutron)\n  segments            2,");
    assert_true(total_of("any.csv", "flux") == 15 && total_of("n.csv", "flux") == 3);
    assert_true(total_of("n_dose.csv", "dose") == 50 && total_of("dose.csv", "dose") == 850);

    const char *tally = "tracktally tally $TT_ROOT/tests/openmc/photons/tracks.h5 --exact";
    const char *photons = "--cube 3,4 --particle photon";
    const char *neutrons = "--cube 2,5 --particle neutron";
    expect_status(0, "%s %s -o p1.h5 && %s %s -o n1.h5", tally, photons, tally, neutrons);
    expect_status(0, "%s %s -o p.h5 --and %s -o n.h5", tally, photons, neutrons);
    expect_status(0, "cmp p.h5 p1.h5 && cmp n.h5 n1.h5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_choice_of_particle_takes_its_rows),
        scratch_test(tables_that_leave_a_doubt_are_refused),
        scratch_test(another_particles_table_is_refused_without_a_choice_too),
        scratch_test(one_table_in_mev_among_others_is_warned_of),
        scratch_test(kinds_without_a_table_of_their_own_are_warned_of),
        scratch_test(a_result_keeps_the_particles_of_its_tables),
        scratch_test(each_tally_of_a_pass_has_its_own_particle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
