# Installing and packaging.
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
DATADIR ?= $(PREFIX)/share/topaje

# $(call install_pc,TEMPLATE,NAME)
install_pc = sed 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|; s|@NAME@|$2|' \
    $1 >"$(DESTDIR)$(LIBDIR)/pkgconfig/$2.pc" && chmod 644 "$(DESTDIR)$(LIBDIR)/pkgconfig/$2.pc"

.PHONY: install install-tools uninstall dist deb
install: install-tools install-libtopaje install-libaky

install-tools: tools
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(MANDIR)/man1" "$(DESTDIR)$(COMPLETIONDIR)" "$(DESTDIR)$(DATADIR)"
	install $(BUILD)/bin/topaje "$(DESTDIR)$(BINDIR)"
	install -m 644 $(filter %.1,$(MANUALS)) "$(DESTDIR)$(MANDIR)/man1"
	ln -sf rst2paje.1 "$(DESTDIR)$(MANDIR)/man1/aky_converter.1"
	sed '$$s/$$/ $(OTHER_NAMES)/' completion/topaje.bash >"$(DESTDIR)$(COMPLETIONDIR)/topaje"
	chmod 644 "$(DESTDIR)$(COMPLETIONDIR)/topaje"
	install -m 644 docs/report.schema.json "$(DESTDIR)$(DATADIR)"
	for tool in $(OTHER_NAMES); do \
	    ln -sf topaje "$(DESTDIR)$(BINDIR)/$$tool" && ln -sf topaje "$(DESTDIR)$(COMPLETIONDIR)/$$tool" || exit; \
	done

uninstall: uninstall-libtopaje uninstall-libaky
	rm -f "$(DESTDIR)$(DATADIR)/report.schema.json"
	for tool in topaje $(OTHER_NAMES); do \
	    rm -f "$(DESTDIR)$(BINDIR)/$$tool" "$(DESTDIR)$(MANDIR)/man1/$$tool.1" "$(DESTDIR)$(COMPLETIONDIR)/$$tool" || exit; \
	done

RELEASE := topaje-$(VERSION)
SHIPPED := Makefile README.md CHANGELOG.md packages.txt .ci .clang-format .clang-tidy $(ALL_TOOLS) \
    eslint.config.js package.json package-lock.json \
    bench common completion debian docs examples libaky libtopaje man mk scripts tests

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --sort=name --owner=0 --group=0 --transform 's|^|$(RELEASE)/|S' $(SHIPPED)

# From the tarball, with none of this make's variables.
deb: dist
	rm -rf $(BUILD)/deb && mkdir $(BUILD)/deb && tar -xzf $(BUILD)/$(RELEASE).tar.gz -C $(BUILD)/deb
	cd $(BUILD)/deb/$(RELEASE) && env -u MAKEFLAGS -u MAKELEVEL -u BUILD dpkg-buildpackage -b -us -uc
