TOOL := heapgraph
include tools/common/tool.mk

HEAPGRAPH_LIBS := $(call pkg_libs,zlib)
$(BUILD)/bin/heapgraph: LIBCLASSFILE_LIBS += $(HEAPGRAPH_LIBS)
