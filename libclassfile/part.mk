LIBCLASSFILE := $(BUILD)/lib/libjvmkit-classfile.a
LIBCLASSFILE_LIBS := $(GLIB_LIBS)
PRODUCTS += $(LIBCLASSFILE)

$(LIBCLASSFILE): $(call objects,$(wildcard libclassfile/*.c libclassfile/classpath/*.c))

%.a:
	@mkdir -p $(@D)
	@echo "  AR    $@"
	@rm -f $@ && $(AR) rcs $@ $^
