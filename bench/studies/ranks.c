/* `tracktally run` under mpirun on this host: the same histories, on ever more ranks. */
#include "bench/process.h"
#include "bench/scratch.h"
#include "bench/session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct rank_run {
    scratch_path folder, command;
    int64_t histories;
    double alone;       /* seconds on one rank */
    char printed[8192]; /* by the last run */
} rank_run;

/* The command is built and installed beside the benchmark. */
static bool find_command(scratch_path *command)
{
    scratch_path self = {{0}};
    if (readlink("/proc/self/exe", self.text, sizeof self.text - 1) <= 0) {
        return false;
    }
    *strrchr(self.text, '/') = '\0';
    *command = scratch_file(&self, "tracktally");
    return access(command->text, X_OK) == 0;
}

static int run_and_listen(rank_run *job, const char *const *arguments)
{
    FILE *message = tmpfile();
    if (message == NULL) {
        return -1;
    }
    const int status = process_run(&(process){arguments, job->folder.text, NULL, message, message});
    fseek(message, 0, SEEK_SET);
    job->printed[fread(job->printed, 1, sizeof job->printed - 1, message)] = '\0';
    fclose(message);
    return status;
}

static int launch(rank_run *job, int ranks, const char *output)
{
    char count[16];
    char histories[32];
    snprintf(count, sizeof count, "%d", ranks);
    snprintf(histories, sizeof histories, "--histories=%" PRId64, job->histories);
    /* Open MPI's settings for a container's root user, and for a rank on each hardware thread. */
    return run_and_listen(
        job,
        (const char *[]){"env", "OMP_NUM_THREADS=1", "OMPI_ALLOW_RUN_AS_ROOT=1",
                         "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OMPI_MCA_rmaps_base_oversubscribe=1",
                         "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe", "mpirun", "-n",
                         count, job->command.text, "run", histories, "--mfp=1", "--cube=101,0.25",
                         "--kernel=sequential", "--profile", "-o", output, NULL});
}

/* The seconds on a line of the profile; 0 if there is none. */
static double stage_seconds(const rank_run *job, const char *label)
{
    const char *profile = strstr(job->printed, "Profile");
    const char *line = profile ? strstr(profile, label) : NULL;
    return line ? strtod(line + strlen(label), NULL) : 0;
}

static bool measure(session *bench, rank_run *job, int ranks)
{
    const char *output = ranks == 1 ? "alone.h5" : "shared.h5";
    if (launch(job, ranks, output) != 0 || stage_seconds(job, "\n  score") == 0) {
        session_fail(bench, TT_NO_RESOURCE, "mpirun -n %d:\n%s", ranks, job->printed);
        return false;
    }
    if (ranks > 1 && strstr(job->printed, " ranks") == NULL) {
        session_skip("the ranks study", "tracktally was built without MPI");
        table_free(&bench->tables[study_index(&ranks_study)]);
        return false;
    }
    const double scoring =
        stage_seconds(job, "\n  score") + stage_seconds(job, "\n  wait for other ranks");
    const double reducing = stage_seconds(job, "\n  reduce");
    job->alone = ranks == 1 ? scoring + reducing : job->alone;
    const bool agrees = run_and_listen(job, (const char *[]){job->command.text, "compare", output,
                                                             "alone.h5", NULL}) == 0;
    if (!agrees) {
        session_fail(bench, 1, "%d ranks disagree with one:\n%s", ranks, job->printed);
    }
    session_row(bench, &ranks_study, "%d\t%" PRId64 "\t%.4g\t%.4g\t%.4g\t%.3g\t%s", ranks,
                job->histories, scoring + reducing, scoring, reducing,
                job->alone / (scoring + reducing), agrees ? "yes" : "no");
    return true;
}

static void run(session *bench)
{
    rank_run job = {.histories = session_histories(bench, bench->machine.has_gpu ? 20 : 2)};
    if (process_run(&(process){.arguments = (const char *[]){"mpirun", "--version", NULL}}) < 0) {
        session_skip("the ranks study", "mpirun is not installed");
        return;
    }
    if (!find_command(&job.command)) {
        session_skip("the ranks study", "there is no tracktally beside tracktally-bench");
        return;
    }
    tt_error error;
    if (session_check(bench, "ranks", scratch_create(&job.folder, &error), &error)) {
        for (int ranks = 1; ranks > 0 && measure(bench, &job, ranks);) {
            ranks = next_core_count(bench, ranks);
        }
        scratch_remove(&job.folder);
    }
}

EMBED_TEXT(ranks_script, "plots/ranks.gp");
const study ranks_study = {
    .name = "ranks",
    .summary = "A fixed run of the sequential kernel on MPI ranks of this host",
    .header = "ranks\thistories\tseconds\tscoring_seconds\treduction_seconds\tspeed_up\tagrees",
    .keys = 1,
    .figure = "seconds",
    .script = ranks_script,
    .longer = true,
    .run = run};
