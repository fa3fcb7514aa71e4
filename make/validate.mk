# The physics checks: see docs/validation.md.
.PHONY: validate

$(BUILD)/obj/validation/main.c.o: $(wildcard validation/*.gp)
$(BUILD)/tracktally-validate: $(call objects,validation) $(REPORT_OBJECTS) $(INTERNAL_LIBS)
	@echo "  LINK  $@"
	@$(LINK) $(IO_LIBS) $(CORE_LIBS)

test $(BUILD)/tests/test_validation: $(BUILD)/tracktally-validate

validate: $(BUILD)/tracktally-validate ## check the physics against published answers; VALIDATE_FLAGS=--help
	@$< $(VALIDATE_FLAGS)
