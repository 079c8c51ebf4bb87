LIBCLASSFILE := $(BUILD)/lib/libjvmkit-classfile.a
LIBCLASSFILE_LIBS := $(GLIB_LIBS)
PRODUCTS += $(LIBCLASSFILE)

$(LIBCLASSFILE): $(call objects,$(wildcard libclassfile/*.c libclassfile/classpath/*.c))

# libzip is loaded at run time, under the name of the version whose header we compile against.
LIBZIP_SONAME = $(shell objdump -p $(shell $(PKG_CONFIG) --variable=libdir libzip)/libzip.so | \
    awk '$$1 == "SONAME" { print $$2 }')
$(call objects,libclassfile/classpath/archive.c): PART_FLAGS = \
    $(call pkg_cflags,libzip) -DCF_LIBZIP_SONAME='"$(LIBZIP_SONAME)"'

%.a:
	@mkdir -p $(@D)
	@echo "  AR    $@"
	@rm -f $@ && $(AR) rcs $@ $^
