# make dist: the sources of the newest commit. make deb [MAINTAINER='Name <address>']: this build.
RELEASE := jvmkit-$(VERSION)
TARBALL := $(BUILD)/$(RELEASE).tar.gz
DEB := $(BUILD)/jvmkit_$(VERSION)_amd64.deb
MAINTAINER ?= The jvmkit project
STAGE := $(BUILD)/deb

packages: LISTS_deb += mk/packages/dist.txt

.PHONY: dist deb pack-deb
dist:
	@mkdir -p $(BUILD)
	@git diff --quiet HEAD || echo "Changes that are not committed are left out." >&2
	@git archive --prefix=$(RELEASE)/ -o $(TARBALL) HEAD
	@echo "Wrote $(TARBALL)"

deb: built
	+@$(AGAIN) pack-deb

# dpkg-shlibdeps sees only what is linked, so a probe links the libraries that are opened later.
pack-deb:
	@rm -rf $(STAGE) && mkdir -p $(STAGE)/debian && install -d $(STAGE)/root $(STAGE)/root/DEBIAN
	+@$(AGAIN) install DESTDIR=$(abspath $(STAGE))/root PREFIX=/usr >/dev/null
	@gzip -9n $(STAGE)/root/usr/share/man/man1/*
	@$(CC) -shared -o $(STAGE)/probe.so -Wl,--no-as-needed -lzip -lZydis
	@set -e; cd $(STAGE); touch debian/control; \
	binaries=$$(find root -type f \( -perm -u+x -o -name '*.so' \)); \
	strip --strip-debug $$binaries root/usr/lib/*.a; \
	libraries=$$(dpkg-shlibdeps -O --warnings=0 --ignore-missing-info -lroot/usr/lib/jvmkit $$binaries probe.so); \
	sed -e "s|@LIBRARIES@|$${libraries#*=}|; s|@SIZE@|$$(du -sk root | cut -f1)|" \
	    -e 's|@VERSION@|$(VERSION)|; s|@MAINTAINER@|$(subst ','\'',$(subst &,\&,$(MAINTAINER)))|' \
	    '$(CURDIR)/mk/dist/control.in' >root/DEBIAN/control; \
	(cd root; find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
	@dpkg-deb --root-owner-group -Zgzip -z6 --build $(STAGE)/root $(DEB) >/dev/null
	@rm -rf $(STAGE)
	@echo "Wrote $(DEB)"
