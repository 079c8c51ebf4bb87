TOOL := cpdump
include tools/common/tool.mk
