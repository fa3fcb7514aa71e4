/* The sanitizer build stops at a broken invariant. */
#include "tally/accumulators/sums.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

/* The wait status of a process that adds to one of two sums, which have a spare word after them. */
static int status_of_adding_at(int64_t place)
{
    const pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        tt_word words[3] = {{0}};
        const tt_sums sums = {.words = words, .plane_words = 2, .planes = 1, .digits = 1};
        tt_add_real(&sums, place, 1, false);
        _exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void a_score_past_the_last_sum_aborts(void **state)
{
    (void)state;
#ifndef __SANITIZE_ADDRESS__
    skip();
#endif
    assert_int_equal(status_of_adding_at(1), 0);
    const int status = status_of_adding_at(2);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_score_past_the_last_sum_aborts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
