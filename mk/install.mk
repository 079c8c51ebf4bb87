# make install [PREFIX=/usr/local] [DESTDIR=staging]. The installed tree has the build folder's
# shape, and can be moved: even the pkg-config file finds the rest from its own place.
PREFIX ?= /usr/local
INSTALL_ROOT = $(DESTDIR)$(PREFIX)
PUBLIC_HEADERS = $(wildcard lib*/include/jvmkit/*.h)
PKG_CONFIG_FILE := $(BUILD)/lib/pkgconfig/jvmkit-classfile.pc
PRODUCTS += $(PKG_CONFIG_FILE)

$(PKG_CONFIG_FILE): libclassfile/jvmkit-classfile.pc.in libclassfile/part.mk
	@mkdir -p $(@D)
	@sed 's/@VERSION@/$(VERSION)/' $< >$@

installed_products = $(filter bin/% lib/%,$(PRODUCTS:$(BUILD)/%=%))

.PHONY: install uninstall
install: all
	@for file in $(installed_products); do \
	    if [ -x $(BUILD)/$$file ]; then mode=755; else mode=644; fi; \
	    install -D -m $$mode $(BUILD)/$$file "$(INSTALL_ROOT)/$$file" || exit; \
	done
	@install -D -m 644 -t "$(INSTALL_ROOT)/include/jvmkit" $(PUBLIC_HEADERS)
	@echo "Installed in $(INSTALL_ROOT)"

uninstall:
	@for file in $(installed_products) $(addprefix include/jvmkit/,$(notdir $(PUBLIC_HEADERS))); do \
	    rm -f "$(INSTALL_ROOT)/$$file"; \
	done
