# What release 1.0.0 promised: its files open, and programs built against it keep working.
TEST_SCRIPTS += tests/released/check

# tests/released/*.abi are these same dumps, of the release. Added functions pass.
ABIDW_FLAGS = --headers-dir include --drop-private-types --exported-interfaces-only \
              --drop-undefined-syms --no-corpus-path --no-comp-dir-path --no-show-locs \
              --no-architecture --no-elf-needed --no-parameter-names --type-id-style hash
$(BUILD)/%.abi: $(BUILD)/%.so make/released.mk
	@abidw $(ABIDW_FLAGS) --out-file $@ $<
	@grep -q "name='tt_segments' size-in-bits" $@ || \
	    { echo "$< describes no types to compare. Build it with -g in CFLAGS." >&2; exit 1; }

.PHONY: abi
abi: $(LIBRARIES:%=$(BUILD)/%.abi) ## check the libraries' functions and structs against the release
	@for dump in $(^F); do abidiff --no-added-syms tests/released/$$dump $(BUILD)/$$dump || exit; done
	@echo "The released interface is unchanged."
