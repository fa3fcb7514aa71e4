/* How long an idle thread spins before it sleeps. libgomp's own 300,000 turns outlast a time slice,
 * so one other busy program would make each parallel loop wait for the scheduler. */
#include <stdlib.h>

/* libgomp reads its settings as it loads. make/threads.mk links it in, so that this runs first. */
__attribute__((constructor(101))) static void spin_briefly(void)
{
    if (getenv("OMP_WAIT_POLICY") == NULL) {
        setenv("GOMP_SPINCOUNT", "10000", 0);
    }
}
