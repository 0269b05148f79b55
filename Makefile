# The only build. Targets: all, install, uninstall, dist, deb, clean, bench, and those of docs/architecture.md.
# Variables: CC, CFLAGS, CPPFLAGS, LDFLAGS, PREFIX, DESTDIR, BUILD, MPICC, ISAL=no, WERROR=1, SANITIZE=LIST.
VERSION := 0.1.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OTF2_CONFIG ?= otf2-config

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all tools clean always
all: tools

# ---- What is installed here

pkg = $(shell $(PKG_CONFIG) $1 2>/dev/null)
has_pkg = $(shell $(PKG_CONFIG) --exists $1 2>/dev/null && echo yes)
has_header = $(shell $(CC) $(CPPFLAGS) -E -include $1 -x c /dev/null >/dev/null 2>&1 && echo yes)
system_includes = $(patsubst -I%,-isystem %,$(filter-out -I/usr/include,$1))

HAS_ZLIB := $(call has_header,zlib.h)
HAS_YAJL := $(call has_header,yajl/yajl_parse.h)
HAS_ISAL := $(if $(filter no,$(ISAL)),,$(call has_header,isa-l/igzip_lib.h))
XML_LIBS := $(call pkg,--libs libxml-2.0)
# libstdc++ has the demangler of C++. It is named by its file, since its headers need not be installed.
DW_LIBS := $(if $(call has_pkg,libdw),$(call pkg,--libs libdw) -l:libstdc++.so.6)
DW_CFLAGS := $(call system_includes,$(call pkg,--cflags libdw))
# The OTF2 library writes archives; it is not needed to read them. Inter-communicators came with its version 3.
ifeq ($(call has_pkg,otf2)$(origin OTF2_CONFIG),yesfile)
OTF2_CFLAGS := $(call pkg,--cflags otf2)
OTF2_LIBS := $(call pkg,--libs otf2)
else
OTF2_CFLAGS := $(shell $(OTF2_CONFIG) --cflags 2>/dev/null)
OTF2_LIBS := $(shell $(OTF2_CONFIG) --ldflags 2>/dev/null && $(OTF2_CONFIG) --libs)
endif
OTF2_CFLAGS := $(call system_includes,$(OTF2_CFLAGS))
OTF2_LIBS := $(if $(shell $(CC) $(CPPFLAGS) $(OTF2_CFLAGS) -E -include otf2/otf2.h -x c /dev/null 2>/dev/null | \
    grep -m 1 WriteInterComm),$(OTF2_LIBS))
XML_CFLAGS := $(if $(XML_LIBS),-DHAS_LIBXML2 $(call system_includes,$(call pkg,--cflags libxml-2.0)))

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
SOURCE_FLAGS := -std=c11 -I. -I$(BUILD)/gen -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DTOPAJE_VERSION='"$(VERSION)"'
ALL_CFLAGS = $(SOURCE_FLAGS) $(CPPFLAGS) $(WARNINGS) -pthread -fPIC -fvisibility=hidden -MMD -MP $(CFLAGS) $(SANITIZERS)
ALL_LDFLAGS = -pthread $(CFLAGS) $(SANITIZERS) $(LDFLAGS)
LIBS = $(if $(HAS_ISAL),-lisal,-lz) -lyajl $(OTF2_LIBS) $(XML_LIBS) $(DW_LIBS) -lm $(LDLIBS)

# ---- The library and the tools

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
WITHOUT_OTF2 := common/write/otf2/without_library.c
UNUSED := common/io/codec_$(if $(HAS_ISAL),zlib,isal).c \
    $(if $(OTF2_LIBS),$(WITHOUT_OTF2),$(filter-out $(WITHOUT_OTF2),$(wildcard common/write/otf2/*.c)))
COMMON := $(filter-out $(UNUSED),$(wildcard common/*/*.c common/*/*/*.c))
ASSETS := $(addprefix $(BUILD)/gen/,page.html.inc style.inc script.inc)
LIBRARY := $(BUILD)/obj/product.a
# Each reader's folder has the name of its program. All programs but topaje are links to it.
READERS := $(wildcard *2paje)
ALL_TOOLS := $(READERS) topaje
OTHER_NAMES := $(READERS) aky_converter topaje-dump
MISSING := $(strip $(if $(HAS_ZLIB)$(HAS_ISAL),,zlib (Debian: zlib1g-dev)) $(if $(HAS_YAJL),,yajl (Debian: libyajl-dev)))
TOOLS := $(if $(MISSING),,topaje $(OTHER_NAMES))
PRODUCT := $(COMMON) $(wildcard $(addsuffix /*.c,$(READERS))) topaje/registry.c
PRODUCT := $(filter-out $(if $(DW_LIBS),%_none.c,%_libdw.c),$(PRODUCT))
MANUALS := $(patsubst man/%,$(BUILD)/man/%,$(wildcard man/*.[13]))

tools: $(addprefix $(BUILD)/bin/,$(TOOLS)) $(MANUALS)
	$(if $(TOOLS),,@echo "skipping every converter; not found: $(MISSING)" && false)
	$(if $(XML_LIBS),,@echo "skipping paraver2paje's --config: libxml2 not found (Debian: libxml2-dev)")
	$(if $(OTF2_LIBS),,@echo "skipping --format otf2: the OTF2 library 3.0 or later not found (Debian: libotf2-trace-dev)")
	$(if $(DW_LIBS),,@echo "call sites get offsets and no names: libdw not found (Debian: libdw-dev)")

# These files change with the settings in them, so that nothing built otherwise is kept.
$(BUILD)/obj/flags: SETTINGS = $(CC) $(filter-out -I$(BUILD)/gen,$(ALL_CFLAGS))
$(BUILD)/obj/libraries: SETTINGS = $(ALL_LDFLAGS) $(LIBS) $(OTF2_CFLAGS) $(XML_CFLAGS)
$(addprefix $(BUILD)/obj/,flags libraries): always
	@mkdir -p $(@D)
	@settings='$(subst ','\'',$(SETTINGS))'; \
	    [ "$$settings" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$settings" >$@

$(BUILD)/obj/%.o: %.c $(BUILD)/obj/flags | $(ASSETS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(OWN_CFLAGS) -c -o $@ $<

# The page's modules become one script. So top-level names are unique, and none is used while the script loads.
$(BUILD)/gen/page.html.inc: common/write/html/page.html
$(BUILD)/gen/style.inc: $(sort $(wildcard common/write/html/style/*.css))
$(BUILD)/gen/script.inc: $(sort $(wildcard common/write/html/script/*.js))
$(ASSETS):
	@mkdir -p $(@D)
	sed '/^import .*;$$/d; /^import /,/;$$/d; s/^export //' $^ | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g' >$@

$(LIBRARY): $(call objects,$(PRODUCT)) $(BUILD)/obj/libraries
	@rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

OTF2_OBJECTS := $(call objects,bench/gen_otf2.c $(wildcard tests/otf2/*.c common/write/otf2/*.c))
$(OTF2_OBJECTS): OWN_CFLAGS = $(OTF2_CFLAGS)
$(OTF2_OBJECTS): $(BUILD)/obj/libraries
$(BUILD)/obj/paraver2paje/xml.o: OWN_CFLAGS = $(XML_CFLAGS)
$(BUILD)/obj/paraver2paje/xml.o: $(BUILD)/obj/libraries
$(call objects,$(wildcard rst2paje/*_libdw.c)): OWN_CFLAGS = $(DW_CFLAGS)
# An index is raw memory, which only a program of the very same source may read.
PRODUCT_FILES := $(sort $(PRODUCT) $(wildcard common/*/*.h common/*/*/*.h $(addsuffix /*.h,$(READERS))))
SOURCE_SUM = -DSOURCE_SUM='"$(firstword $(shell cat $(filter-out common/io/%,$(PRODUCT_FILES)) | cksum))"'
$(BUILD)/obj/common/index/index_file.o: OWN_CFLAGS = $(SOURCE_SUM)
$(BUILD)/obj/common/index/index_file.o: $(PRODUCT_FILES)

define link
@mkdir -p $(@D)
$(CC) $(ALL_LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(OWN_LIBS) $(LIBS)
endef

$(BUILD)/bin/topaje: $(call objects,topaje/main.c) $(LIBRARY)
	$(link)

$(addprefix $(BUILD)/bin/,$(OTHER_NAMES)): $(BUILD)/bin/topaje
	ln -sf topaje $@

# A line `.\" include NAME` stands for man/NAME.roff.
$(BUILD)/man/%: man/% $(wildcard man/*.roff) man/include.awk
	@mkdir -p $(@D)
	awk -f man/include.awk $< >$@

$(BUILD)/bench/%: $(BUILD)/obj/bench/%.o $(BUILD)/obj/libraries
	$(link)

$(BUILD)/tests/otf2/%: $(BUILD)/obj/tests/otf2/%.o $(BUILD)/obj/libraries
	$(link)

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
