TOOL := cflink
TOOL_LIBRARIES := $(LIBLINK)
include tools/common/tool.mk

$(TOOL_OBJECTS): PART_FLAGS += $(VM_PUBLIC_FLAGS)
