#!/bin/bash
# The collector's tests, in a build with ThreadSanitizer. That cannot see how OpenMP's runtime joins
# its threads, so the library's own teams have one thread; the feeders are POSIX threads.
export OMP_NUM_THREADS=1 TSAN_OPTIONS=halt_on_error=1
output=$("$TT_BUILD/tests/test_collector" 2>&1)
status=$?
echo "$output"
if grep -qE 'FATAL: ThreadSanitizer|ThreadSanitizer: CHECK failed: .*personality' <<<"$output"; then
    echo "ThreadSanitizer cannot run under this kernel's address randomisation"
    exit 77
fi
exit $status
