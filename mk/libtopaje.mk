# libtopaje: the objects of the program, behind one small header.
TOPAJE_SONAME := libtopaje.so.1

.PHONY: libtopaje install-libtopaje uninstall-libtopaje
all: libtopaje
libtopaje: $(BUILD)/lib/libtopaje.so $(BUILD)/include/topaje.h

$(BUILD)/lib/$(TOPAJE_SONAME): OWN_LIBS = -shared -Wl,-soname,$(TOPAJE_SONAME)
$(BUILD)/lib/$(TOPAJE_SONAME): $(call objects,libtopaje/trace.c) $(LIBRARY)
	$(link)
$(BUILD)/lib/libtopaje.so: $(BUILD)/lib/$(TOPAJE_SONAME)
	ln -sf $(TOPAJE_SONAME) $@
$(BUILD)/include/topaje.h: libtopaje/topaje.h
	install -D -m 644 $< $@

install-libtopaje: libtopaje $(BUILD)/man/libtopaje.3
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(MANDIR)/man3"
	install -m 644 $(BUILD)/lib/$(TOPAJE_SONAME) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(TOPAJE_SONAME) "$(DESTDIR)$(LIBDIR)/libtopaje.so"
	install -m 644 libtopaje/topaje.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(BUILD)/man/libtopaje.3 "$(DESTDIR)$(MANDIR)/man3"
	$(call install_pc,libtopaje/topaje.pc.in,topaje)

uninstall-libtopaje:
	rm -f $(foreach file,$(TOPAJE_SONAME) libtopaje.so pkgconfig/topaje.pc,"$(DESTDIR)$(LIBDIR)/$(file)")
	rm -f "$(DESTDIR)$(INCLUDEDIR)/topaje.h" "$(DESTDIR)$(MANDIR)/man3/libtopaje.3"
