# With gcc the command holds its own libgomp: see cli/threads.c. clang has another runtime.
ifeq ($(shell $(CC) -dM -E -x c /dev/null | grep -c __clang__),0)
CLI_LIBS += $(wildcard $(shell $(CC) -print-file-name=libgomp.a)) -ldl
endif
