# make [MODE=release|debug|sanitize|thread] [BUILD=folder]; `make help` lists the targets.
MAKEFLAGS += $(if $(filter 0,$(MAKELEVEL)),--jobs=$(shell nproc)) --no-builtin-rules
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDEXPANSION:

VERSION := 0.1.0
MODE ?= release
BUILD ?= $(if $(filter release,$(MODE)),build,build-$(MODE))
JDK ?= $(firstword $(wildcard /usr/lib/jvm/java-17-openjdk-amd64) $(JAVA_HOME))
PKG_CONFIG ?= pkg-config

FLAGS_release := -O2 -g
FLAGS_debug := -Og -g3
FLAGS_sanitize := -O1 -g -DJVMKIT_SANITIZE -fsanitize=address,undefined \
    -fno-sanitize-recover=undefined -fno-omit-frame-pointer
FLAGS_thread := -O1 -g -fsanitize=thread -Wno-tsan
MODE_FLAGS := $(or $(FLAGS_$(MODE)),$(error MODE is one of release, debug, sanitize and thread))

# Libraries' headers count as system headers, so that warnings are about our code alone.
pkg_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
pkg_libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

GLIB_LIBS := $(call pkg_libs,glib-2.0 gmodule-no-export-2.0)
INCLUDES := -D_GNU_SOURCE -Ilibclassfile/include -iquote . $(call pkg_cflags,glib-2.0)
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes
# Clang 14 takes a g_autoptr lock for unused, and a table's closing {NULL} for incomplete.
ifneq ($(findstring clang,$(shell $(CC) --version 2>/dev/null)),)
WARNINGS += -Wno-unused-variable -Wno-missing-field-initializers
endif
COMPILE = $(CC) -std=gnu17 -fPIC -fno-semantic-interposition $(MODE_FLAGS) $(WARNINGS) \
    $(INCLUDES) $(PART_FLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(MODE_FLAGS) -Wl,--as-needed $(LDFLAGS)
# Clang leaves the symbols of the sanitizers to the program that loads a library.
NO_UNDEFINED := $(if $(filter sanitize,$(MODE)),,-Wl,--no-undefined)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

# Each part adds what it builds to PRODUCTS, and sets PART_FLAGS on its own objects.
PRODUCTS :=
include libclassfile/part.mk
include libtext/part.mk
include libverify/part.mk
include $(wildcard libvm/part.mk plugins/part.mk tools/*/part.mk mk/*.mk)

.PHONY: all clean
all: $(PRODUCTS)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
