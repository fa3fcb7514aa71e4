/* Running a cmocka test once for each kernel. This header brings cmocka with it.
 *
 *     TT_TEST_KERNEL=cuda-track,openmp   tests only these kernels
 *     TT_TEST_SEGMENTS=20000             shrinks the large inputs, as compute-sanitizer needs */
#ifndef TT_TESTS_KERNELS_H
#define TT_TESTS_KERNELS_H

#include "core/qualifiers.h"
#include "tracktally.h"

#include <setjmp.h>
#include <stdarg.h>

TT_BEGIN_C
#include <cmocka.h>

/* Fails the test, with the library's message, unless a call that is passed `&error` succeeds. */
#define EXPECT_OK(call)                                                                            \
    do {                                                                                           \
        tt_error error;                                                                            \
        if ((call) != TT_OK) {                                                                     \
            fail_msg("%s", error.message);                                                         \
            __builtin_unreachable();                                                               \
        }                                                                                          \
    } while (0)

typedef struct kernel_test {
    const char *name;
    void (*run)(const tt_kernel_info *kernel);
} kernel_test;

#define KERNEL_TEST(function)                                                                      \
    {                                                                                              \
#function, function                                                                        \
    }

/* Runs each test on each kernel, as a cmocka test that is skipped if the kernel cannot run here.
 * Returns the number of failures. */
int run_kernel_tests(const char *group, const kernel_test *tests, size_t count);

/* Skips the test if there is no GPU. */
void need_gpu(void);
/* How many segments it takes for a kernel's tuned paths to run: a million on a GPU. */
int64_t many_segments(const tt_kernel_info *kernel);
/* Whether TT_TEST_SEGMENTS is set, so that some paths are out of reach. */
bool inputs_are_shrunk(void);
/* A buffer in `memory` with host segments `times` over, for the caller to free. */
tt_buffer repeat_segments(const tt_segments *segments, int64_t times, tt_memory memory);
TT_END_C

#endif
