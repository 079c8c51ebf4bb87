MODVM := $(BUILD)/bin/modvm
MODVM_OBJECTS := $(call objects,$(wildcard tools/modvm/*.c))
PRODUCTS += $(MODVM)

$(MODVM_OBJECTS): PART_FLAGS := -Ilibvm

$(MODVM): $(MODVM_OBJECTS) $(call objects,libvm/jdk/home.c)
	@mkdir -p $(@D)
	@echo "  LD    $@"
	@$(LINK) -o $@ $^ $(GLIB_LIBS)
