TOOL := vmlab
include tools/common/tool.mk

VMLAB_LIBS := $(call pkg_libs,libcjson)
$(BUILD)/bin/vmlab: LIBCLASSFILE_LIBS += $(VMLAB_LIBS)
