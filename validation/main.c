/* tracktally-validate: compares the walk and the tally with known answers, and writes the report.
 */
#include "bench/machine.h"
#include "bench/report.h"
#include "core/error.h"
#include "validation/validation.h"

#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

EMBED_TEXT(point_source_script, "validation/point_source.gp");
EMBED_TEXT(kobayashi_script, "validation/kobayashi.gp");

#define PASSING_DEVIATIONS 4.0
enum { EXIT_MISS = 1 };

static const char usage[] =
    "usage: tracktally-validate [OPTION]...\n"
    "Checks the physics against known answers. Run it in the project's folder.\n"
    "  --seconds S    stop refining after about this long (default: 300 on a GPU, else 90)\n"
    "  --histories N  in each problem's first round (default: 1e8 on a GPU, else 2e6)\n"
    "  --seed S       of the first problem; the others count up from it (default: 123)\n"
    "  --out FOLDER   where results/ and plots/ are (default: .)\n"
    "Exit status: 0 all points pass, 1 one misses, 2 bad input, 3 out of a resource.\n";

typedef struct settings {
    double seconds, histories, seed;
    report folders;
    bool help;
} settings;

typedef struct findings {
    table checked, unresolved;
    int misses, precise;
} findings;

static tt_status read_number(const char *name, double least, double *value, tt_error *error)
{
    char *end = NULL;
    *value = strtod(optarg, &end);
    if (end == optarg || *end != '\0' || !(*value >= least && *value <= 1e15)) {
        return TT_FAIL(error, TT_BAD_INPUT, "--%s: '%s' is not a number from %g to 1e15", name,
                       optarg, least);
    }
    return TT_OK;
}

static tt_status read_settings(int argc, char **argv, settings *chosen, tt_error *error)
{
    static const struct option options[] = {
        {"seconds", required_argument, NULL, 't'}, {"histories", required_argument, NULL, 'n'},
        {"seed", required_argument, NULL, 's'},    {"out", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},          {0}};
    int option = 0;
    while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1 && option != '?') {
        if (option == 't') {
            TT_TRY(read_number("seconds", 0, &chosen->seconds, error));
        } else if (option == 'n') {
            TT_TRY(read_number("histories", 1e4, &chosen->histories, error));
        } else if (option == 's') {
            TT_TRY(read_number("seed", 0, &chosen->seed, error));
        } else if (option == 'o') {
            chosen->folders.root = optarg;
        } else {
            chosen->help = true;
        }
    }
    return option == -1 && optind == argc
               ? TT_OK
               : TT_FAIL(error, TT_BAD_INPUT, "unknown argument; see --help");
}

static void judge_point(const check_case *owner, int index, findings *found)
{
    const check_point *point = &owner->points[index];
    const double value = point_value(owner, point);
    const double sd = point_sd(owner, point);
    if (!point_is_resolved(owner, point)) {
        table_add(&found->unresolved, "%s\t%s\t%.9g\t%.9g\t%.6g\t%" PRId64, owner->name,
                  point->name, point->reference, value, sd, point->histories);
        return;
    }
    const double combined_sd = hypot(sd, point->reference_sd);
    const double difference = value - point->reference;
    const bool passes = fabs(difference) <= PASSING_DEVIATIONS * combined_sd + point->allowance;
    const bool precise = value > 0 && point_is_precise(owner, point);
    table_add(&found->checked,
              "%s\t%s\t%.9g\t%.9g\t%.6g\t%s\t%.6g\t%.6g\t%.3f\t%s\t%" PRId64 "\t%d", owner->name,
              point->name, point->reference, value, sd, passes ? "yes" : "no", point->reference_sd,
              point->allowance, difference / combined_sd, precise ? "yes" : "no", point->histories,
              index + 1);
    found->misses += !passes;
    found->precise += precise;
    if (!passes) {
        printf("MISS %s at %s: %.6g +- %.2g, reference %.6g\n", owner->name, point->name, value, sd,
               point->reference);
    }
}

static void judge_case(const check_case *judged, double seconds, findings *found)
{
    const findings before = *found;
    int64_t histories = 0;
    for (int index = 0; index < judged->point_count; index++) {
        judge_point(judged, index, found);
        histories = judged->points[index].histories > histories ? judged->points[index].histories
                                                                : histories;
    }
    printf("%-22s %9.2e %7.1f %6d %7d %7d %6d\n", judged->name, (double)histories, seconds,
           judged->point_count, table_rows(&found->checked) - table_rows(&before.checked),
           found->precise - before.precise, found->misses - before.misses);
    fflush(stdout);
}

/* Each case may take an equal share of the time that is left. */
static tt_status run_cases(check_case *cases, const settings *chosen, findings *found,
                           tt_error *error)
{
    table_add(&found->checked, "problem\tpoint\treference\tvalue\tsd\tpasses\treference_sd\t"
                               "allowance\tdeviations\tprecise\thistories\tnumber");
    table_add(&found->unresolved, "problem\tpoint\treference\tvalue\tsd\thistories");
    printf("%-22s %9s %7s %6s %7s %7s %6s\n", "problem", "histories", "seconds", "points",
           "checked", "precise", "missed");
    const double deadline = seconds_now() + chosen->seconds;
    for (int index = 0; index < CASE_COUNT; index++) {
        const double start = seconds_now();
        TT_TRY(case_sample(&cases[index], (int64_t)chosen->histories,
                           (deadline - start) / (CASE_COUNT - index), error));
        judge_case(&cases[index], seconds_now() - start, found);
    }
    return TT_OK;
}

static tt_status write_report(const report *folders, const findings *found, tt_error *error)
{
    TT_TRY(report_save(folders, "validation", &found->checked, error));
    TT_TRY(report_save(folders, "validation_unresolved", &found->unresolved, error));
    char path[PATH_MAX];
    report_path(folders, "results", "validation", ".csv", path);
    printf("%d points checked, %d missed; %d had too few tracks to check. Wrote %s\n",
           table_rows(&found->checked), found->misses, table_rows(&found->unresolved), path);
    if (!report_can_plot()) {
        printf("No plots: install gnuplot 5.4 or newer and run this again.\n");
        return TT_OK;
    }
    TT_TRY(report_plot(folders, "validation_point_source", point_source_script, error));
    return report_plot(folders, "validation_kobayashi", kobayashi_script, error);
}

static tt_status validate(const settings *chosen, findings *found, tt_error *error)
{
    check_case cases[CASE_COUNT] = {0};
    tt_status status = cases_load((uint64_t)chosen->seed, cases, error);
    if (status == TT_OK) {
        status = run_cases(cases, chosen, found, error);
    }
    for (int index = 0; index < CASE_COUNT; index++) {
        tt_walk_destroy(cases[index].walk);
    }
    return status == TT_OK ? write_report(&chosen->folders, found, error) : status;
}

int main(int argc, char **argv)
{
    const machine_info machine = machine_describe();
    settings chosen = {.seconds = machine.has_gpu ? 300 : 90,
                       .histories = machine.has_gpu ? 1e8 : 2e6,
                       .seed = 123,
                       .folders = {".", machine.name}};
    findings found = {0};
    tt_error error;
    tt_status status = read_settings(argc, argv, &chosen, &error);
    if (status == TT_OK && chosen.help) {
        fputs(usage, stdout);
    } else if (status == TT_OK) {
        status = validate(&chosen, &found, &error);
    }
    table_free(&found.checked);
    table_free(&found.unresolved);
    if (status != TT_OK) {
        fprintf(stderr, "tracktally-validate: %s\n", error.message);
        return (int)status;
    }
    return found.misses > 0 ? EXIT_MISS : EXIT_SUCCESS;
}
