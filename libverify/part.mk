LIBVERIFY := $(BUILD)/lib/libjvmkit-verify.a
INCLUDES += -Ilibverify/include
PRODUCTS += $(LIBVERIFY)

$(LIBVERIFY): $(call objects,$(wildcard libverify/*.c))
