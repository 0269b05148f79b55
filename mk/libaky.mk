# libaky, for one MPI (MPICC, MPIFC) and for SimGrid's SMPI (SMPICC). Sanitizers are left out: the library
# is loaded into programs built without them.
MPICC ?= mpicc
MPIFC ?= $(patsubst ./%,%,$(dir $(MPICC)))$(patsubst mpicc%,mpif90%,$(filter mpicc%,$(notdir $(MPICC))))
SMPICC ?= smpicc

aky_found = $(shell test -f "$$(command -v '$(firstword $1)')" && echo yes)
AKY_HAS_MPI := $(call aky_found,$(MPICC))
AKY_HAS_FORTRAN := $(and $(AKY_HAS_MPI),$(shell $(MPIFC) --version >/dev/null 2>&1 && echo yes))
AKY_HAS_SMPI := $(call aky_found,$(SMPICC))

AKY := $(BUILD)/libaky
AKY_SONAME := libaky.so.1
AKY_FLAGS = -std=c11 -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 $(CPPFLAGS)
AKY_CFLAGS = $(AKY_FLAGS) $(WARNINGS) -pthread -fPIC -fno-plt -fvisibility=hidden -MMD -MP $(CFLAGS)
aky_includes = $(patsubst -I%,-isystem %,$(filter-out -I/usr/include,$(filter -I%,$(shell $1 -show 2>/dev/null))))

# The wrappers of Open MPI and MPICH take their compiler from these variables.
AKY_MPICC = $(if $(filter default,$(origin CC)),,OMPI_CC='$(CC)' MPICH_CC='$(CC)') $(MPICC)
AKY_CC = $(if $(AKY_HAS_MPI),$(AKY_MPICC),$(CC))
# Not smpicc, whose macros would replace the real clock and malloc.
AKY_SMPI_CC = $(CC) -DAKY_SMPI $(call aky_includes,$(SMPICC))
# The Fortran bindings must be loaded with libaky: a linker drops them once libaky defines all their names.
AKY_LINK = $(if $(AKY_HAS_FORTRAN),$(MPIFC) -Xlinker --no-as-needed,$(AKY_CC) $(CFLAGS))

AKY_CORE := $(wildcard libaky/*.c)
AKY_HOOKS := $(wildcard libaky/mpi/*.c)
AKY_OBJECTS := $(patsubst libaky/%.c,$(AKY)/native/%.o,$(AKY_CORE) $(if $(AKY_HAS_MPI),$(AKY_HOOKS) libaky/wrappers.c))
AKY_SMPI_OBJECTS := $(patsubst libaky/%.c,$(AKY)/smpi/%.o,$(filter-out %/fortran.c %/library.c %/exec.c,$(AKY_CORE) $(AKY_HOOKS)) libaky/wrappers.c)
AKY_TABLES := libaky/calls.def libaky/mpi/hooks.txt

.PHONY: libaky install-libaky uninstall-libaky tidy-libaky aky-always
all: libaky
libaky: $(BUILD)/lib/libaky.so $(BUILD)/include/aky.h
libaky: $(if $(AKY_HAS_FORTRAN),$(BUILD)/include/aky.mod) $(if $(AKY_HAS_SMPI),$(BUILD)/lib/libaky-smpi.a)
	$(if $(AKY_HAS_MPI),,@echo "libaky has probes only and traces no MPI call: $(MPICC) not found (set MPICC)")
	$(if $(AKY_HAS_MPI),$(if $(AKY_HAS_FORTRAN),,@echo "libaky skips Fortran: no working MPI Fortran compiler (set MPIFC)"))
	$(if $(AKY_HAS_SMPI),,@echo "skipping libaky-smpi: $(SMPICC) not found (install SimGrid)")

# Changes when another MPI is chosen, so that no object of the last one is kept.
$(AKY)/choice: aky-always
	@mkdir -p $(@D)
	@choice="$(realpath $(shell command -v '$(firstword $(MPICC))')) $(MPICC) $(MPIFC) $(AKY_HAS_FORTRAN)"; \
	    [ "$$choice" = "$$(cat $@ 2>/dev/null)" ] || echo "$$choice" >$@

# $(call aky_generate,COMPILER,AWK_OPTIONS)
define aky_generate
@mkdir -p $(@D)
echo '#include <mpi.h>' >$(@D)/mpi_h.c && $1 -E -P $(@D)/mpi_h.c >$(@D)/mpi_h.i
awk $2 -f libaky/mpi/wrappers.awk $(AKY_TABLES) $(@D)/mpi_h.i >$@.tmp && mv $@.tmp $@
endef

$(AKY)/native/wrappers.c: libaky/mpi/wrappers.awk $(AKY_TABLES) $(AKY)/choice
	$(call aky_generate,$(AKY_CC),-v fortran=$(if $(AKY_HAS_FORTRAN),1,0))
$(AKY)/smpi/wrappers.c: libaky/mpi/wrappers.awk $(AKY_TABLES)
	$(call aky_generate,$(AKY_SMPI_CC),-v simulated=1)

$(AKY)/native/%.o: libaky/%.c $(AKY)/choice
	@mkdir -p $(@D)
	$(AKY_CC) $(AKY_CFLAGS) -c -o $@ $<
# Two thousand trivial functions: more than -O1 only takes longer to build.
$(AKY)/native/wrappers.o: $(AKY)/native/wrappers.c
	$(AKY_CC) $(AKY_CFLAGS) $(if $(filter -O0,$(CFLAGS)),,-O1) -g0 -c -o $@ $<
$(AKY)/smpi/%.o: libaky/%.c
	@mkdir -p $(@D)
	$(AKY_SMPI_CC) $(AKY_CFLAGS) -c -o $@ $<
$(AKY)/smpi/wrappers.o: $(AKY)/smpi/wrappers.c
	$(AKY_SMPI_CC) $(AKY_CFLAGS) -c -o $@ $<

# nodelete: its signal handlers and its thread outlive a dlclose.
$(BUILD)/lib/$(AKY_SONAME): $(AKY_OBJECTS)
	@mkdir -p $(@D)
	$(AKY_LINK) -shared -Wl,-soname,$(AKY_SONAME),-z,nodelete $(LDFLAGS) -o $@ $^ -pthread -ldl
$(BUILD)/lib/libaky.so: $(BUILD)/lib/$(AKY_SONAME)
	ln -sf $(AKY_SONAME) $@

# SMPI declares MPI_* weak, so a linker would take nothing from a real archive. This one is a linker script
# that names an object, whose own names are made local to keep them from the program's.
$(BUILD)/lib/libaky-smpi.o: $(AKY_SMPI_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib -o $@ $^ && objcopy --localize-hidden $@
$(BUILD)/lib/libaky-smpi.a: $(BUILD)/lib/libaky-smpi.o
	echo 'INPUT(-l:libaky-smpi.o)' >$@

$(BUILD)/include/aky.h: libaky/aky.h
	install -D -m 644 $< $@
$(BUILD)/include/aky.mod: libaky/aky.f90 $(AKY)/choice
	@mkdir -p $(@D)
	top=$$PWD && cd $(@D) && $(MPIFC) -c -o aky.o "$$top/$<" && rm aky.o && touch aky.mod

install-libaky: libaky $(BUILD)/man/libaky.3
	install -D -m 644 $(BUILD)/man/libaky.3 "$(DESTDIR)$(MANDIR)/man3/libaky.3"
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(BUILD)/lib/$(AKY_SONAME) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(AKY_SONAME) "$(DESTDIR)$(LIBDIR)/libaky.so"
	install -m 644 libaky/aky.h libaky/aky.f90 $(if $(AKY_HAS_FORTRAN),$(BUILD)/include/aky.mod) "$(DESTDIR)$(INCLUDEDIR)"
	$(call install_pc,libaky/aky.pc.in,aky)
ifneq ($(AKY_HAS_SMPI),)
	install -m 644 $(BUILD)/lib/libaky-smpi.a $(BUILD)/lib/libaky-smpi.o "$(DESTDIR)$(LIBDIR)"
	$(call install_pc,libaky/aky.pc.in,aky-smpi)
endif

uninstall-libaky:
	rm -f "$(DESTDIR)$(MANDIR)/man3/libaky.3"
	rm -f $(foreach file,$(AKY_SONAME) libaky.so libaky-smpi.a libaky-smpi.o pkgconfig/aky.pc pkgconfig/aky-smpi.pc,"$(DESTDIR)$(LIBDIR)/$(file)")
	rm -f $(foreach file,aky.h aky.f90 aky.mod,"$(DESTDIR)$(INCLUDEDIR)/$(file)")

AKY_PROGRAMS := $(wildcard examples/ring.c tests/mpi/*.c bench/tracer.c bench/heat.c)
tidy-libaky:
	clang-tidy --quiet $(AKY_CORE) $(if $(AKY_HAS_MPI),$(AKY_HOOKS) $(AKY_PROGRAMS)) -- \
	    $(AKY_FLAGS) -Ilibaky $(call aky_includes,$(MPICC))
ifneq ($(AKY_HAS_SMPI),)
	clang-tidy --quiet libaky/stream.c libaky/mpi/lifecycle.c libaky/mpi/identity.c -- $(AKY_FLAGS) -DAKY_SMPI $(call aky_includes,$(SMPICC))
endif

-include $(AKY_OBJECTS:.o=.d) $(AKY_SMPI_OBJECTS:.o=.d)
