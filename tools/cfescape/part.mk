TOOL := cfescape
TOOL_LIBRARIES := $(LIBIR) $(LIBLINK) $(LIBVERIFY)
include tools/common/tool.mk

$(TOOL_OBJECTS): PART_FLAGS += $(VM_PUBLIC_FLAGS)

# Analyses use the libraries too, so all of each is kept and exported.
$(BUILD)/bin/cfescape: private TOOL_LINK_FLAGS := -Wl,--dynamic-list=tools/cfescape/exports.list \
    -Wl,--whole-archive $(LIBIR) $(LIBLINK) $(LIBCLASSFILE) -Wl,--no-whole-archive
