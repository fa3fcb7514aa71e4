/* The summary and the profile. */
#include "cli/job/report.h"
#include "cli/ranks/ranks.h"

#include <inttypes.h>
#include <math.h>

static double total_seconds(const tally_job *job)
{
    double total = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        total += job->seconds[stage];
    }
    return total;
}

tt_filter_counts job_filter_counts(const job_tally *part)
{
    tt_filter_counts counts = {.size = sizeof counts};
    (void)tt_tally_filter_counts(part->tally, &counts, NULL);
    return counts;
}

static void print_length_balance(const job_tally *part, const tt_summary *summary)
{
    const tt_tally_details *details = tt_tally_describe_details(part->tally);
    const tt_filter_counts missed = job_filter_counts(part);
    const tt_counts *counts = &summary->counts;
    const double histories = (double)counts->histories;
    double outside = counts->length - counts->length_outside_energy -
                     missed.length_outside_materials - missed.length_outside_time -
                     summary->length_inside;
    if (fabs(outside) < 1e-9 * fabs(counts->length)) {
        outside = 0; /* the rounding of sums that were added in different orders */
    }
    fprintf(stderr,
            "  length per history  %.6g cm: %.6g inside the mesh, %.6g outside it, "
            "%.6g outside the energy range",
            counts->length / histories, summary->length_inside / histories, outside / histories,
            counts->length_outside_energy / histories);
    if (details->material_bins > 0) {
        fprintf(stderr, ", %.6g in other materials", missed.length_outside_materials / histories);
    }
    if (details->time_bins > 0) {
        fprintf(stderr, ", %.6g outside the time bins", missed.length_outside_time / histories);
    }
    fputc('\n', stderr);
}

static void print_statistics(const tally_job *job, const job_tally *part, const tt_summary *summary)
{
    fprintf(stderr, "  scored bins         %" PRId64 " of %" PRId64, summary->scored_bins,
            summary->bins);
    if (summary->counts.batches < 2 || summary->scored_bins == 0) {
        fputs(summary->counts.batches < 2 ? "; one batch gives no error estimate\n" : "\n", stderr);
        return;
    }
    fprintf(stderr, ", %.1f%% of them under 10%% relative error\n",
            100.0 * (double)summary->converged_bins / (double)summary->scored_bins);
    const int64_t timed_histories = summary->counts.histories - part->resumed_histories;
    if (timed_histories > 0 && summary->mean_square_error > 0) {
        const double working = total_seconds(job) - job->seconds[STAGE_WRITE];
        const double seconds =
            working * (double)summary->counts.histories / (double)timed_histories;
        fprintf(stderr, "  figure of merit     %.4g per second\n",
                1 / (summary->mean_square_error * seconds));
    }
}

void print_heading(const tally_job *job)
{
    fprintf(stderr, "Scored %" PRId64 " %s in %" PRId64 " %s", job->histories,
            job->histories == 1 ? "history" : "histories", job->batches,
            job->batches == 1 ? "batch" : "batches");
    if (rank_count() > 1) {
        fprintf(stderr, " on %d ranks", rank_count());
    }
    fprintf(stderr, " in %.3g s\n", total_seconds(job));
}

static void print_title(const job_tally *part)
{
    fprintf(stderr, "Tally %d:", part->number);
    const char *path = NULL;
    for (int n = 0; (path = option_nth(&part->line, "output", n)) != NULL; n++) {
        fprintf(stderr, "%s %s", n > 0 ? "," : "", path);
    }
    const char *particle = option_text(&part->line, "particle");
    if (particle != NULL) {
        fprintf(stderr, " (particle: %s)", particle);
    }
    fputc('\n', stderr);
}

/* A mesh file states no unit, so its size is the user's one sign of a wrong one. */
static void print_mesh_extent(const tt_mesh *mesh)
{
    double low[3];
    double high[3];
    tt_mesh_bounds(mesh, low, high);
    fprintf(stderr,
            "  mesh                %" PRId64 " tetrahedra in %g x %g x %g cm, from %g, %g, %g\n",
            tt_mesh_tetrahedra(mesh)->cell_count, high[0] - low[0], high[1] - low[1],
            high[2] - low[2], low[0], low[1], low[2]);
}

void print_summary(const tally_job *job, const job_tally *part, const tt_summary *summary)
{
    const tt_counts *counts = &summary->counts;
    const tt_tally_options *options = tt_tally_describe(part->tally);
    if (job->tally_count > 1) {
        print_title(part);
    }
    if (tt_mesh_tetrahedra(options->mesh) != NULL) {
        print_mesh_extent(options->mesh);
    }
    fprintf(stderr, "  segments            %" PRId64 ", with %" PRId64 " crossings\n",
            counts->segments, counts->crossings);
    fprintf(stderr, "  kernel              %s, %s storage of %.3g MB%s\n",
            summary->kernel != NULL ? summary->kernel : "none",
            summary->storage == TT_STORAGE_SPARSE ? "sparse" : "dense",
            (double)summary->bytes / 1e6, options->exact ? ", exact sums" : "");
    print_length_balance(part, summary);
    const tt_tally_details *details = tt_tally_describe_details(part->tally);
    if (options->response_count > 0) {
        const bool is_usual = details->interpolation == TT_LOG_LOG;
        fprintf(stderr,
                "  responses           %d%s%s; %" PRId64
                " segments outside a response's energies%s\n",
                options->response_count, is_usual ? "" : ", ",
                is_usual ? "" : tt_interpolation_name(details->interpolation),
                counts->segments_without_response,
                details->response_particles != NULL ? ", materials or particles" : " or materials");
    }
    if (details->source_rate > 0) {
        fprintf(stderr, "  source rate         %g a second, so results are per second\n",
                details->source_rate);
    }
    print_statistics(job, part, summary);
}

static void print_time(int indent, const char *name, double seconds, double total)
{
    fprintf(stderr, "%*s%-*s%10.6f s %5.1f%%\n", indent, "", 28 - indent, name, seconds,
            100 * seconds / total);
}

static void print_phases(const tally_job *job, double total)
{
    FOR_EACH_TALLY (part, job) {
        const tt_phase *phases = NULL;
        const int count = tt_tally_phases(part->tally, &phases);
        if (job->tally_count > 1) {
            fprintf(stderr, "    tally %d\n", part->number);
        }
        for (int n = 0; n < count; n++) {
            print_time(job->tally_count > 1 ? 6 : 4, phases[n].name, phases[n].seconds, total);
        }
    }
}

void print_profile(const tally_job *job)
{
    static const char *const names[STAGE_COUNT] = {
        [STAGE_SET_UP] = "set up", [STAGE_READ] = "read",
        [STAGE_SCORE] = "score",   [STAGE_WAIT] = "wait for other ranks",
        [STAGE_REDUCE] = "reduce", [STAGE_CHECKPOINT] = "checkpoint",
        [STAGE_WRITE] = "write",
    };
    const double total = total_seconds(job);
    fprintf(stderr, "Profile%s\n", rank_count() > 1 ? " of the first rank" : "");
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (job->seconds[stage] > 0) {
            print_time(2, names[stage], job->seconds[stage], total);
        }
        if (stage == STAGE_SCORE) {
            print_phases(job, total);
        }
    }
    print_time(2, "total", total, total);
}
