VM_DIR := $(BUILD)/lib/jvmkit
LIBJVM := $(VM_DIR)/libjvm.so
LIBLINK := $(BUILD)/lib/libjvmkit-link.a
LIBIR := $(BUILD)/lib/libjvmkit-ir.a
PRODUCTS += $(LIBJVM) $(LIBLINK) $(LIBIR)

# Objects are reached through many pointer types, and type checks count bits.
VM_PUBLIC_FLAGS := -Ilibvm/include -fno-strict-aliasing -mpopcnt
JNI_FLAGS := -isystem $(JDK)/include -isystem $(JDK)/include/linux
VM_OBJECTS := $(call objects,$(wildcard $(foreach part,runtime image gc_kit observe diagnose jdk jdk/* trace oracle jni,libvm/$(part)/*.c)))

$(BUILD)/obj/libvm/link/%.o $(BUILD)/obj/libvm/ir/%.o: PART_FLAGS := $(VM_PUBLIC_FLAGS)
$(VM_OBJECTS): PART_FLAGS := $(VM_PUBLIC_FLAGS) -Ilibvm $(JNI_FLAGS) $(call pkg_cflags,libffi)

$(call objects,libvm/jdk/properties.c): PART_FLAGS += -DJVMKIT_VERSION='"$(VERSION)"'

$(LIBLINK): $(call objects,$(wildcard libvm/link/*.c))
$(LIBIR): $(BUILD)/obj/libvm/ir.o

# One object, so that the short names which its files share cannot meet those of a user's program.
$(BUILD)/obj/libvm/ir.o: $(call objects,$(wildcard libvm/ir/*.c libvm/ir/*/*.c))
	@$(LD) -r -o $@ $^
	@objcopy --wildcard --localize-symbol='!ir_*' --localize-symbol='!*.*' --localize-symbol='[a-z]*' $@

# Plugins use the libraries too, so all of each is kept.
$(LIBJVM): $(VM_OBJECTS) $(TEXT_OBJECTS) $(LIBIR) $(LIBLINK) $(LIBVERIFY) $(LIBCLASSFILE) libvm/exports.map
	@mkdir -p $(@D)
	@echo "  LD    $@"
	@$(LINK) -shared -o $@ -Wl,-soname,libjvm.so,-Bsymbolic-functions,-z,nodelete,--build-id \
	    -Wl,--version-script=libvm/exports.map $(NO_UNDEFINED) $(VM_OBJECTS) $(TEXT_OBJECTS) \
	    -Wl,--whole-archive $(LIBIR) $(LIBLINK) $(LIBVERIFY) $(LIBCLASSFILE) -Wl,--no-whole-archive \
	    $(LIBCLASSFILE_LIBS) $(call pkg_libs,libffi zlib) -lm
