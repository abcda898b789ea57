# SPDX-License-Identifier: GPL-2.0 OR MIT
# Installing and packaging. DESTDIR goes in front of every path.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
UDEVDIR ?= $(PREFIX)/lib/udev/rules.d
# DKMS looks here, whatever the prefix.
DKMSDIR ?= /usr/src/omega-$(VERSION)

DEB_PACKAGES := $(TOOL_PACKAGES) build-essential debhelper dh-dkms scdoc
HEADERS := $(wildcard uapi/*.h tools/lib/include/libomega*.h)
MAN_PAGES := $(patsubst docs/man/%.scd,$(BUILD)/man/%,$(wildcard docs/man/*.scd))

# The list of installed files, for both directions: $(1) is called with a mode,
# a file and its place, and $(2) with a link's target and its place.
define installed_files
$(call $(1),755,$(BUILD)/omegactl,$(BINDIR)/omegactl)
$(call $(1),644,$(BUILD)/libomega.a,$(LIBDIR)/libomega.a)
$(call $(1),644,$(BUILD)/libomega.so.$(VERSION),$(LIBDIR)/libomega.so.$(VERSION))
$(call $(2),libomega.so.$(VERSION),$(LIBDIR)/$(SONAME))
$(call $(2),$(SONAME),$(LIBDIR)/libomega.so)
$(call $(1),644,$(BUILD)/libomega.pc,$(LIBDIR)/pkgconfig/libomega.pc)
$(call $(1),644,tools/install/completion.bash,$(COMPLETIONDIR)/omegactl)
$(call $(1),644,tools/install/60-omega.rules,$(UDEVDIR)/60-omega.rules)
$(foreach f,$(HEADERS),$(call $(1),644,$(f),$(INCLUDEDIR)/$(notdir $(f)))$(newline))
$(foreach f,$(MAN_PAGES),$(call $(1),644,$(f),$(call man_place,$(f)))$(newline))
endef

define newline


endef
man_place = $(MANDIR)/man$(subst .,,$(suffix $(1)))/$(notdir $(1))
put_file = install -D -m $(1) $(2) '$(DESTDIR)$(3)'
put_link = ln -sf $(1) '$(DESTDIR)$(2)'
remove_file = rm -f '$(DESTDIR)$(3)'
remove_link = rm -f '$(DESTDIR)$(2)'
fill_in = sed $(foreach v,VERSION PREFIX LIBDIR INCLUDEDIR,-e 's|@$(v)@|$($(v))|')

.PHONY: man install uninstall install-dkms uninstall-dkms deb test-packages

man: $(MAN_PAGES)

$(BUILD)/man/%: docs/man/%.scd
	$(call show,SCDOC) mkdir -p $(@D) && scdoc <$< >$@

install: tools man
	@rm -f $(BUILD)/libomega.pc
	@$(fill_in) tools/install/libomega.pc.in >$(BUILD)/libomega.pc
	$(call installed_files,put_file,put_link)

uninstall:
	$(call installed_files,remove_file,remove_link)

install-dkms:
	for file in $$(tools/build-module --sources | grep -v ^kunit/); do \
		install -D -m 644 $$file '$(DESTDIR)$(DKMSDIR)/'$$file || exit; \
	done
	$(fill_in) tools/install/dkms.conf.in >'$(DESTDIR)$(DKMSDIR)/dkms.conf'

uninstall-dkms:
	rm -rf '$(DESTDIR)$(DKMSDIR)'

# dpkg-buildpackage writes in and beside the tree, so it is given a copy.
deb:
	@tools/need-packages $(DEB_PACKAGES)
	rm -rf $(BUILD)/deb
	mkdir -p $(BUILD)/deb/omega
	cp -a $(filter-out build $(firstword $(subst /, ,$(BUILD))),$(wildcard *)) $(BUILD)/deb/omega
	cd $(BUILD)/deb/omega && env -u MAKEFLAGS -u MAKELEVEL -u BUILD dpkg-buildpackage -b --no-sign
	rm -rf $(BUILD)/deb/omega
	@ls $(BUILD)/deb/*.deb

# dkms pre-depends on lsb-release, so dpkg cannot add both to the scratch root at once.
test-packages:
	@tools/need-packages $(DEB_PACKAGES) bats git g++ lintian lsb-release
	@tools/testing/packages/run
