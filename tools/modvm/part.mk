MODVM := $(BUILD)/bin/modvm
MODVM_OBJECTS := $(call objects,$(wildcard tools/modvm/*.c))
PRODUCTS += $(MODVM)

$(MODVM_OBJECTS): PART_FLAGS := -Ilibvm

$(MODVM): $(MODVM_OBJECTS) $(call objects,libvm/jdk/home.c)
	@mkdir -p $(@D)
	@echo "  LD    $@"
	@$(LINK) -o $@ $^ $(GLIB_LIBS)

# The VM makes its own boot image, with its default plugins. The image holds nothing of theirs.
BOOT_IMAGE := $(VM_DIR)/boot.image
PRODUCTS += $(BOOT_IMAGE)

$(BOOT_IMAGE): $(LIBJVM) $(JDK)/lib/modules | $(MODVM) $(PLUGINS)
	@echo "  IMAGE $@"
	@env -u JAVA_TOOL_OPTIONS -u _JAVA_OPTIONS -u JDK_JAVA_OPTIONS \
	    $(MODVM) --jdk=$(JDK) --make-boot-image=$@
	@chmod 644 $@
