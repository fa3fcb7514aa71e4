#include "tests/support/kernels.h"

#include "core/fields.h"
#include "core/numbers.h"

#include <stdio.h>
#include <stdlib.h>

enum { MANY_ON_GPU = 1000000, MANY_ELSEWHERE = 20000 };

typedef struct kernel_run {
    char name[128];
    const kernel_test *test;
    tt_kernel_info kernel;
} kernel_run;

static bool is_chosen(const char *name)
{
    const char *chosen = getenv("TT_TEST_KERNEL");
    if (chosen == NULL || *chosen == '\0') {
        return true;
    }
    char list[512];
    char item[128];
    snprintf(list, sizeof list, ",%s,", chosen);
    snprintf(item, sizeof item, ",%s,", name);
    return strstr(list, item) != NULL;
}

static void run_or_skip(void **state)
{
    const kernel_run *run = *state;
    if (run->kernel.obstacle != NULL || !is_chosen(run->kernel.name)) {
        skip();
    }
    run->test->run(&run->kernel);
}

int run_kernel_tests(const char *group, const kernel_test *tests, size_t count)
{
    const size_t total = count * (size_t)tt_kernel_count();
    kernel_run runs[total];
    struct CMUnitTest units[total];
    for (size_t n = 0; n < total; n++) {
        kernel_run *run = &runs[n];
        run->test = &tests[n % count];
        run->kernel = tt_kernel_describe((int)(n / count));
        snprintf(run->name, sizeof run->name, "%s: %s", run->kernel.name, run->test->name);
        units[n] =
            (struct CMUnitTest){.name = run->name, .test_func = run_or_skip, .initial_state = run};
    }
    return cmocka_run_group_tests_name(group, units, NULL, NULL);
}

void need_gpu(void)
{
    if (tt_device_count() == 0) {
        skip();
    }
}

int64_t many_segments(const tt_kernel_info *kernel)
{
    /* The naive kernels have one path, and one of them costs voxels times segments. */
    const bool tuned_for_gpu = kernel->on_gpu && strstr(kernel->name, "naive") == NULL;
    const int64_t usual = tuned_for_gpu ? MANY_ON_GPU : MANY_ELSEWHERE;
    const char *text = getenv("TT_TEST_SEGMENTS");
    const double asked = text != NULL ? strtod(text, NULL) : 0;
    return asked >= 1 && asked < (double)usual ? (int64_t)asked : usual;
}

bool inputs_are_shrunk(void)
{
    return getenv("TT_TEST_SEGMENTS") != NULL;
}

tt_buffer repeat_segments(const tt_segments *segments, int64_t times, tt_memory memory)
{
    tt_buffer buffer = {.memory = memory, .fields = tt_optional_fields(segments)};
    const int64_t total = segments->count * times;
    EXPECT_OK(tt_buffer_reserve(&buffer, total, &error));
    EXPECT_OK(tt_buffer_append(&buffer, segments, &error));
    while (buffer.count < total) { /* by doubling, since each copy to a device takes a while */
        tt_segments so_far = tt_buffer_segments(&buffer);
        so_far.count = tt_min(so_far.count, total - buffer.count);
        EXPECT_OK(tt_buffer_append(&buffer, &so_far, &error));
    }
    return buffer;
}
