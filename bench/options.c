#include "bench/options.h"

#include "bench/tallies/cases.h"
#include "core/error.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static tt_status parse_histories(const char *text, int64_t *histories, tt_error *error)
{
    char *end = NULL;
    const double value = strtod(text, &end);
    if (*end != '\0' || !(value >= 10 && value <= 1e10) || value != floor(value)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "--histories takes a whole number from 10 to 1e10, not '%s'", text);
    }
    *histories = (int64_t)value;
    return TT_OK;
}

tt_status options_parse(int argc, char **argv, options *given, tt_error *error)
{
    static const struct option known[] = {{"workloads", required_argument, NULL, 'w'},
                                          {"kernels", required_argument, NULL, 'k'},
                                          {"cases", required_argument, NULL, 't'},
                                          {"histories", required_argument, NULL, 'n'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"machine", required_argument, NULL, 'm'},
                                          {"cpu-only", no_argument, NULL, 'c'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    *given = (options){.root = "."};
    for (int letter = 0; (letter = getopt_long(argc, argv, "ho:", known, NULL)) != -1;) {
        if (letter == '?') {
            return TT_FAIL(error, TT_BAD_INPUT, "see tracktally-bench --help");
        }
        TT_TRY(letter == 'n' ? parse_histories(optarg, &given->histories, error) : TT_OK);
        given->workloads = letter == 'w' ? optarg : given->workloads;
        given->kernels = letter == 'k' ? optarg : given->kernels;
        given->cases = letter == 't' ? optarg : given->cases;
        given->root = letter == 'o' && *optarg != '\0' ? optarg : given->root;
        given->machine = letter == 'm' ? optarg : given->machine;
        given->cpu_only |= letter == 'c';
        given->help |= letter == 'h';
    }
    given->operand_count = argc - optind;
    given->operands = argv + optind;
    return TT_OK;
}

/* Each of these gives the name at an index, and NULL past the last. */
typedef const char *name_at(int index);

static const char *workload_name(int index)
{
    return index < WORKLOAD_COUNT ? workloads[index].name : NULL;
}

static const char *kernel_name(int index)
{
    return index <= tt_kernel_count() ? kernel_at(index).name : NULL;
}

static const char *case_name(int index)
{
    return index < tally_case_count ? tally_cases[index].name : NULL;
}

static const char *study_name(int index)
{
    static const char *const sets[] = {"bench", "studies", NULL};
    return index < STUDY_COUNT ? studies[index]->name : sets[index - STUDY_COUNT];
}

static tt_status check_names(const char *list, const char *kind, name_at *name, tt_error *error)
{
    char known[768] = "";
    for (int index = 0; list != NULL && name(index) != NULL; index++) {
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", name(index));
    }
    for (const char *rest = list; rest != NULL && (*rest != '\0' || rest == list);) {
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, ", "), rest);
        if (word[0] == '\0' || !list_has(known, word)) {
            return TT_FAIL(error, TT_BAD_INPUT, "unknown %s '%s'; choose from %s", kind, word,
                           known);
        }
        rest += strlen(word);
        rest += strspn(rest, ", ");
    }
    return TT_OK;
}

tt_status options_choose(const options *given, bool chosen[STUDY_COUNT], tt_error *error)
{
    TT_TRY(check_names(given->workloads, "workload", workload_name, error));
    TT_TRY(check_names(given->kernels, "kernel", kernel_name, error));
    TT_TRY(check_names(given->cases, "case", case_name, error));
    for (int operand = 0; operand < given->operand_count || operand == 0; operand++) {
        const char *list = given->operand_count > 0 ? given->operands[operand] : "bench";
        TT_TRY(check_names(list, "study", study_name, error));
        for (int n = 0; n < STUDY_COUNT; n++) {
            chosen[n] |= list_has(list, studies[n]->name) ||
                         list_has(list, studies[n]->longer ? "studies" : "bench");
        }
    }
    return TT_OK;
}

static void print_studies(const char *title, bool longer)
{
    printf("\n%s\n", title);
    for (int n = 0; n < STUDY_COUNT; n++) {
        if (studies[n]->longer == longer) {
            printf("  %-12s%s\n", studies[n]->name, studies[n]->summary);
        }
    }
}

void options_print_help(void)
{
    puts("Usage: tracktally-bench [OPTIONS] [STUDY...]   measure, check and plot\n"
         "       tracktally-bench [OPTIONS] plots        redraw reports from their CSV files\n"
         "       tracktally-bench compare A B            set two result folders side by side\n"
         "       tracktally-bench readme MACHINE         print a report's headline tables\n"
         "\n"
         "  -o, --output FOLDER  where results/MACHINE and plots/MACHINE go (default: here)\n"
         "  --machine NAME       MACHINE (default: a short name of the GPU, else of the CPU)\n"
         "  --cpu-only           leave the GPU alone\n"
         "  --workloads A,B      only these, in the studies that go through the workloads\n"
         "  --kernels A,B        only these\n"
         "  --cases A,B          only these, in the study of real tallies\n"
         "  --histories N        of a full-size workload (default: 1e7 on a large GPU, else 1e6)\n"
         "A run limited by the last four goes to MACHINE-partial, and leaves a full report alone.");
    print_studies("The studies of `bench`, the default:", false);
    print_studies("The longer ones, `studies`:", true);
    puts(
        "\nExit status: 0 fine, 1 results disagree, 2 bad usage, 3 out of memory, disk or device.");
}
