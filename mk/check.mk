# Tests, fuzzing, benchmark and lint.
.PHONY: check check-tools check-sanitized check-threads test-programs fuzz fuzzers bench lint

UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
GENERATORS := $(patsubst %.c,$(BUILD)/%,$(filter-out $(if $(OTF2_LIBS),,%_otf2.c),$(wildcard bench/gen_*.c)))
OTF2_WRITERS := $(if $(OTF2_LIBS),$(patsubst %.c,$(BUILD)/%,$(wildcard tests/otf2/*.c)))
# These build or run other programs than the converters, so a sanitized run would show nothing new.
UNSANITIZED := $(wildcard $(addprefix tests/cli/,libaky*.sh limits.sh install.sh manual.sh))

$(BUILD)/tests/unit/%: OWN_LIBS = $(or $(call pkg,--libs check),-lcheck)
$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(call objects,tests/unit/main.c tests/unit/memory_format.c tests/support/rules.c) $(LIBRARY)
	$(link)
$(BUILD)/tests/check_paje: $(call objects,tests/support/check_paje.c tests/support/rules.c) $(LIBRARY)
	$(link)
$(BUILD)/tests/scramble: $(call objects,tests/support/scramble.c)
	$(link)

test-programs: tools $(UNIT_TESTS) $(GENERATORS) $(OTF2_WRITERS) $(addprefix $(BUILD)/,tests/check_paje tests/scramble bench/measure)

check: all check-tools
check-tools: test-programs $(if $(SANITIZE),,all)
	@set -e; for suite in $(UNIT_TESTS); do $$suite; done
	BUILD=$(BUILD) tests/run $(filter-out $(if $(SANITIZE),$(UNSANITIZED)),$(wildcard tests/cli/*.sh))

# Without ISA-L, so that both codecs are tested.
check-sanitized:
	$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined ISAL=no check-tools

# ThreadSanitizer before LLVM 18 and gcc 14 cannot run with the address randomization of recent kernels.
check-threads:
	$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread test-programs
	BUILD=$(BUILD)/tsan setarch -R tests/run tests/cli/jobs.sh

FUZZED := tau2paje otf2paje paraver2paje rst2paje
$(BUILD)/obj/%/entry.o: %/main.c $(BUILD)/obj/flags
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -Dmain=tool_entry -c -o $@ $<
$(foreach tool,$(FUZZED),$(eval $(BUILD)/fuzzers/$(tool): $(BUILD)/obj/$(tool)/entry.o \
    $(call objects,$(filter-out %/main.c,$(wildcard $(tool)/*.c)) topaje/detect.c tests/fuzz/target.c tests/support/rules.c)))
$(BUILD)/fuzzers/%: OWN_LIBS = -fsanitize=fuzzer $(XML_LIBS)
$(addprefix $(BUILD)/fuzzers/,$(FUZZED)): $(LIBRARY)
	$(link)
fuzzers: $(addprefix $(BUILD)/fuzzers/,$(FUZZED))

# make fuzz [FUZZ_SECONDS=300] [FUZZ_TARGETS='prv pcf']. With 0 seconds, only the seeds are run.
fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang SANITIZE=address,undefined,fuzzer-no-link ISAL=no fuzzers
	tests/fuzz/run $(BUILD)/fuzz $(or $(FUZZ_SECONDS),300) $(FUZZ_TARGETS)

# make bench [BENCH='speed width'], with the variables of bench/run.
bench: all $(GENERATORS) $(BUILD)/bench/measure
	BUILD=$(BUILD) bench/run $(BENCH)

C_SOURCES = $(wildcard $(addsuffix /*.[ch],common/* common/*/* $(ALL_TOOLS) libaky libaky/* bench examples tests/* tests/otf2/*))
TIDIED = $(filter-out libaky/% examples/% tests/mpi/% tests/otf2/programs/% bench/tracer.c $(if $(HAS_ISAL),,%_isal.c),$(filter %.c,$(C_SOURCES)))
SCRIPTS = .ci/run .ci/releases tests/run tests/fuzz/run bench/run $(wildcard scripts/* bench/*.sh tests/*.sh tests/cli/*.sh completion/*)

lint: $(addprefix tidy/,$(TIDIED)) tidy-libaky
	clang-format --dry-run -Werror $(C_SOURCES) $(wildcard tests/mpi/*.cpp)
	shellcheck -x $(SCRIPTS)

tidy/%: always | $(ASSETS)
	@clang-tidy --quiet $* -- $(SOURCE_FLAGS) $(OTF2_CFLAGS) $(XML_CFLAGS) 2>/dev/null
