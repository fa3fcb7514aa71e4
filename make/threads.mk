# With gcc the command holds its own libgomp: see cli/threads.c. clang has another runtime.
CC_IS_CLANG := $(shell $(CC) -dM -E -x c /dev/null 2>/dev/null | grep __clang__)
ifeq ($(CC_IS_CLANG),)
CLI_LIBS += $(wildcard $(shell $(CC) -print-file-name=libgomp.a 2>/dev/null)) -ldl
endif
