TOOL := vmdiag
include tools/common/tool.mk
