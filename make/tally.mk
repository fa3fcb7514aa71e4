TEST_SCRIPTS += tests/call_cycles.sh
