TOOL := cflink
TOOL_LIBRARIES := $(LIBLINK)
include tools/common/tool.mk

# libvm/jdk/known.h names the fields that the VM adds to the JDK's classes.
$(TOOL_OBJECTS): PART_FLAGS += $(VM_PUBLIC_FLAGS) -Ilibvm
