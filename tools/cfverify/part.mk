TOOL := cfverify
TOOL_LIBRARIES := $(LIBVERIFY)
include tools/common/tool.mk
