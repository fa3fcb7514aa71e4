TEST_SCRIPTS += tests/results/readers.py
