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

template <typename Body>
void register_task([[maybe_unused]] Body body, [[maybe_unused]] int repetitions)
{
#ifndef __clang_analyzer__ /* which can't see that the library frees what it registers */
    benchmark::RegisterBenchmark("task", body)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(repetitions);
#endif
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
        result->seconds =
            work->seconds != nullptr ? work->seconds(work->context) : omp_get_wtime() - start;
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

    /* The status is kept here, as the library's own way to fail differs between its versions. */
    tt_status status = TT_OK;
    const auto repetition = [&](benchmark::State &state) {
        while (state.KeepRunning()) {
            status = status == TT_OK ? task_lap(work, &latest, error) : status;
            state.SetIterationTime(latest.seconds);
        }
    };
    register_task(repetition, repetitions);
    collector times;
    benchmark::RunSpecifiedBenchmarks(&times, "task");
    benchmark::ClearRegisteredBenchmarks();
    TT_TRY(status);
    if (times.seconds.empty()) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "Google Benchmark timed nothing: unset the BENCHMARK_ variables");
    }
    *result = summarize(times.seconds);
    return TT_OK;
}
