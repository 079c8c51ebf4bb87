C_FILES = $(shell find $(wildcard lib* plugins tools tests) -name '*.[ch]')

.PHONY: lint format
lint: packages
	@clang-format --dry-run --Werror $(C_FILES)
	@$(PYTHON) -m flake8
	+@$(AGAIN) --keep-going --output-sync BUILD=$(BUILD)/lint CC=clang tidy

format: packages
	@clang-format -i $(C_FILES)

# Here clang-tidy stands in for the compiler, so each file gets the flags of its part, and is
# checked again only when it or one of its headers changes.
ifeq ($(MAKECMDGOALS),tidy)
TIDIED := $(call objects,$(filter %.c,$(C_FILES)))

.PHONY: tidy
tidy: $(TIDIED)

$(BUILD)/obj/tests/%.o: PART_FLAGS = $(VM_PUBLIC_FLAGS) -Ilibvm $(JNI_FLAGS)

$(TIDIED): $(BUILD)/obj/%.o: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo "  TIDY  $<"
	@clang-tidy --quiet $< -- $(filter-out $(CC),$(COMPILE)) -fno-caret-diagnostics
	@$(COMPILE) -MM -MP -MT $@ -MF $(@:.o=.d) $<
	@touch $@
endif
