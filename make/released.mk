# What release 1.0.0 promised: its files open, and programs built against it keep working.
TEST_SCRIPTS += tests/released/check
