#include "bench/timing.h"

#include "core/error.h"

#include <algorithm>
#include <benchmark/benchmark.h>
#include <cmath>
#include <omp.h>
#include <vector>

namespace
{
constexpr double REPEAT_SECONDS = 0.06;
constexpr double MOST_REPETITIONS = 101;

/* Keeps each repetition's time, and prints nothing. */
class collector : public benchmark::BenchmarkReporter
{
  public:
    std::vector<double> seconds;

    bool ReportContext(const Context & /*context*/) override
    {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override
    {
        for (const Run &run : runs) {
            if (run.run_type == Run::RT_Iteration) {
                seconds.push_back(run.real_accumulated_time);
            }
        }
    }
};

/* The library calls a plain function. Its own way to fail differs between versions, so the
 * status is kept here too. */
struct {
    const task *work;
    tt_error *error;
    tt_status status;
} current;

void repeat_current(benchmark::State &state)
{
    while (state.KeepRunning()) {
        lap latest{};
        if (current.status == TT_OK) {
            current.status = task_lap(current.work, &latest, current.error);
        }
        state.SetIterationTime(latest.seconds);
    }
}

timing summarize(std::vector<double> seconds)
{
    std::sort(seconds.begin(), seconds.end());
    const size_t last = seconds.size() - 1;
    const double median = (seconds[last / 2] + seconds[last - last / 2]) / 2;
    return {median, last > 0 ? (seconds[last - last / 4] - seconds[last / 4]) / median : NAN};
}
} // namespace

tt_status task_lap(const task *work, lap *result, tt_error *error)
{
    const double began = omp_get_wtime();
    if (work->prepare != nullptr) {
        TT_TRY(work->prepare(work->context, error));
    }
    if (work->on_gpu) {
        TT_TRY(task_run_between_events(work, &result->seconds, error));
    } else {
        const double start = omp_get_wtime();
        TT_TRY(work->run(work->context, error));
        result->seconds = omp_get_wtime() - start;
    }
    result->cost = omp_get_wtime() - began;
    return TT_OK;
}

tt_status task_time(const task *work, const lap *warm_up, int fewest, timing *result,
                    tt_error *error)
{
    lap latest{};
    if (warm_up != nullptr) {
        latest = *warm_up;
    } else {
        TT_TRY(task_lap(work, &latest, error));
    }
    const int repetitions = std::max(
        fewest, static_cast<int>(std::min(REPEAT_SECONDS / latest.cost, MOST_REPETITIONS)));

    current = {work, error, TT_OK};
    benchmark::RegisterBenchmark("task", repeat_current)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(repetitions);
    collector times;
    benchmark::RunSpecifiedBenchmarks(&times, "task");
    benchmark::ClearRegisteredBenchmarks();
    TT_TRY(current.status);
    if (times.seconds.empty()) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "Google Benchmark timed nothing: unset the BENCHMARK_ variables");
    }
    *result = summarize(times.seconds);
    return TT_OK;
}
