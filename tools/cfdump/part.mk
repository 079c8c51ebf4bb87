TOOL := cfdump
include tools/common/tool.mk
