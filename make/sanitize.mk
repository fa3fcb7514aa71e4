.PHONY: sanitize sanitize-threads
SANITIZERS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

sanitize: ## run the tests, built without CUDA, under the address and undefined-behaviour sanitizers
	@$(MAKE) --no-print-directory test CUDA=0 BUILD=$(BUILD)/sanitize \
	    CFLAGS='-DTT_CHECK_INVARIANTS -O1 -g1 -fno-omit-frame-pointer $(SANITIZERS)'
	@$(MAKE) --no-print-directory sanitize-threads

# -w: gcc warns of fences, which only the library's own teams depend on.
sanitize-threads: ## run the collector's tests under ThreadSanitizer; `make sanitize` does so too
	@$(MAKE) --no-print-directory $(BUILD)/threads/tests/test_collector CUDA=0 BUILD=$(BUILD)/threads \
	    CFLAGS='-O1 -g1 -fsanitize=thread -w' INTERNAL_LIBS=$(BUILD)/threads/obj/core.a
	@tests/run $(BUILD)/threads tests/thread_sanitizer.sh
