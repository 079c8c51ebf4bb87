# A tool's part.mk sets TOOL and includes this file, which builds tools/$(TOOL)/*.c into a program.
# TOOL_LIBRARIES names any of our libraries that it needs besides libclassfile.
# The tool includes the shared code's headers as "common/NAME.h".
ifndef LIBTOOLS
LIBTOOLS := $(BUILD)/obj/tools/libcommon.a
$(LIBTOOLS): $(call objects,$(wildcard tools/common/*.c)) $(TEXT_OBJECTS)
$(call objects,tools/common/tool.c): PART_FLAGS := -DJVMKIT_VERSION='"$(VERSION)"'
# libvm/jdk/known.h names the fields that the VM adds to the JDK's classes.
$(call objects,$(addprefix tools/common/,program.c resolve.c exports.c workspace.c)): \
    PART_FLAGS := $(VM_PUBLIC_FLAGS) -Ilibvm
endif

TOOL_OBJECTS := $(call objects,$(wildcard tools/$(TOOL)/*.c))
PRODUCTS += $(BUILD)/bin/$(TOOL)

$(TOOL_OBJECTS): PART_FLAGS := -Itools
$(BUILD)/bin/$(TOOL): $(TOOL_OBJECTS) $(LIBTOOLS) $(TOOL_LIBRARIES) $(LIBCLASSFILE)
	@mkdir -p $(@D)
	@echo "  LD    $@"
	@$(LINK) -o $@ $(TOOL_LINK_FLAGS) $^ $(LIBCLASSFILE_LIBS) -lm

TOOL_LIBRARIES :=
