# make install [PREFIX=/usr/local] [DESTDIR=staging]. The installed tree has the build folder's
# shape, and can be moved: even the pkg-config files find the rest from their own place.
PREFIX ?= /usr/local
INSTALL_ROOT = $(DESTDIR)$(PREFIX)
TOOLS := $(notdir $(filter $(BUILD)/bin/%,$(PRODUCTS)))

# The files that are installed as they are, each with a copy in the build folder.
define copied_to
$(addprefix $(BUILD)/$(1)/,$(3:$(2)%=%)): $(BUILD)/$(1)/%: $(2)%
	@install -D -m 644 $$< $$@
PRODUCTS += $(addprefix $(BUILD)/$(1)/,$(3:$(2)%=%))
endef
$(foreach folder,$(wildcard lib*/include/), \
    $(eval $(call copied_to,include,$(folder),$(wildcard $(folder)jvmkit/*.h))))
MANUAL := $(filter-out %.class,$(wildcard ./*.md ./docs/*.* ./examples/*.* ./examples/*/*.*))
$(eval $(call copied_to,share/doc/jvmkit,./,$(MANUAL)))

MAN_PAGES := $(TOOLS:%=$(BUILD)/share/man/man1/%.1)
COMPLETIONS := $(TOOLS:%=$(BUILD)/share/bash-completion/completions/%)
PKG_CONFIG_DIR := $(BUILD)/lib/pkgconfig
LIBRARY_PKG_CONFIGS := $(patsubst $(BUILD)/lib/lib%.a,$(PKG_CONFIG_DIR)/%.pc,$(filter %.a,$(PRODUCTS)))
PKG_CONFIGS := $(PKG_CONFIG_DIR)/jvmkit.pc $(LIBRARY_PKG_CONFIGS)
PRODUCTS += $(MAN_PAGES) $(COMPLETIONS) $(PKG_CONFIGS)

$(BUILD)/share/man/man1/modvm.1: $(PLUGINS)
$(MAN_PAGES): $(BUILD)/share/man/man1/%.1: $(BUILD)/bin/% mk/dist/man-page.awk
	@mkdir -p $(@D)
	@echo "  MAN   $@"
	@help=$$(env -i LC_ALL=C.UTF-8 JAVA_HOME=$(JDK) $< --help) && printf '%s\n' "$$help" | \
	    awk -v tool=$* -v version=$(VERSION) -v tools='$(TOOLS)' -f mk/dist/man-page.awk >$@

$(COMPLETIONS): mk/dist/completion.bash
	@install -D -m 644 $< $@

# A plugin links with nothing: it finds the runtime in the process that loads it.
ABOUT_jvmkit := Plugins for modvm: collectors, engines and escape analyses
NEEDS_jvmkit := glib-2.0
ABOUT_jvmkit-classfile := Reads, checks and writes Java class files
NEEDS_jvmkit-classfile := glib-2.0 gmodule-no-export-2.0
ABOUT_jvmkit-verify := Verifies Java bytecode
ABOUT_jvmkit-link := Layout, dispatch tables and resolution of Java classes
ABOUT_jvmkit-ir := An SSA form of Java methods, with its passes
NEEDS_jvmkit-ir := jvmkit-link
$(LIBRARY_PKG_CONFIGS): OWN_LIBS = -L$${prefix}/lib -l$* -lm
$(addprefix $(PKG_CONFIG_DIR)/jvmkit,.pc -link.pc -ir.pc): OWN_FLAGS = $(filter-out -I%,$(VM_PUBLIC_FLAGS))

$(PKG_CONFIGS): $(PKG_CONFIG_DIR)/%.pc: mk/dist/package.pc.in mk/install.mk Makefile
	@mkdir -p $(@D)
	@sed -e 's|@NAME@|$*|; s|@VERSION@|$(VERSION)|; s|@ABOUT@|$(ABOUT_$*)|; s|@LIBS@|$(OWN_LIBS)|' \
	    -e 's|@NEEDS@|$(or $(NEEDS_$*),jvmkit-classfile)|; s|@FLAGS@|$(OWN_FLAGS)|' $< >$@

INSTALLED = $(filter bin/% lib/% include/% share/%,$(PRODUCTS:$(BUILD)/%=%))
# The other folders, such as bin, are shared with other software.
OWN_FOLDERS := lib/jvmkit lib/jvmkit-jdk include/jvmkit share/doc/jvmkit

.PHONY: install uninstall
install: all
	@umask 022; for file in $(INSTALLED); do \
	    from=$(BUILD)/$$file; to="$(INSTALL_ROOT)/$$file"; \
	    if [ -x $$from ]; then mode=755; else mode=644; fi; \
	    if [ -L $$from ]; then mkdir -p "$${to%/*}" && ln -sfn "$$(readlink $$from)" "$$to"; \
	    else install -D -m $$mode $$from "$$to"; fi || exit; \
	done
	@echo "Installed in $(INSTALL_ROOT)"

# Plugins that others have put there stay, with their folders.
uninstall:
	@for file in $(INSTALLED); do rm -f "$(INSTALL_ROOT)/$$file" || exit; done
	@for folder in $(OWN_FOLDERS); do \
	    [ ! -d "$(INSTALL_ROOT)/$$folder" ] || find "$(INSTALL_ROOT)/$$folder" -type d -empty -delete; \
	done
	@echo "Removed from $(INSTALL_ROOT)"
