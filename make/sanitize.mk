.PHONY: sanitize
SANITIZERS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

sanitize: ## run the tests, built without CUDA, under the address and undefined-behaviour sanitizers
	@$(MAKE) --no-print-directory test CUDA=0 BUILD=$(BUILD)/sanitize \
	    CFLAGS='-DTT_CHECK_INVARIANTS -O1 -g1 -fno-omit-frame-pointer $(SANITIZERS)'
