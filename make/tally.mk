TEST_SCRIPTS += tests/call_cycles.sh
$(BUILD)/tests/test_memory_limit: TEST_LIBS = -Wl,--wrap=tt_cgroup_memory_limit
$(BUILD)/tests/test_collector: TEST_LIBS = -Wl,--wrap=tt_store_prepare,--wrap=tt_borrow,--wrap=tt_backlog_take
