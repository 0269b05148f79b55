# Tests, fuzzing and the benchmark.
.PHONY: check check-units check-sanitized check-threads check-stub test-programs asan-tools tsan-tools fuzz fuzzers bench
CLANG ?= clang

UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
GENERATORS := $(patsubst %.c,$(BUILD)/%,$(filter-out $(if $(OTF2_LIBS),,%_otf2.c),$(wildcard bench/gen_*.c)))
OTF2_WRITERS := $(if $(OTF2_LIBS),$(patsubst %.c,$(BUILD)/%,$(wildcard tests/otf2/*.c)))
# These build or run other programs than the converters, so a sanitized run would show nothing new.
UNSANITIZED := $(wildcard $(addprefix tests/cli/,layers.sh libaky*.sh libtopaje.sh page.sh limits*.sh install.sh manual.sh recipes.sh))

$(BUILD)/tests/unit/%: OWN_LIBS = $(or $(call pkg,--libs check),-lcheck)
$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(call objects,tests/unit/main.c tests/unit/memory_format.c tests/support/rules.c) $(LIBRARY)
	$(link)
$(BUILD)/tests/check_paje: $(call objects,tests/support/check_paje.c tests/support/rules.c) $(LIBRARY)
	$(link)
$(BUILD)/tests/print_events: $(call objects,tests/support/print_events.c) $(LIBRARY)
	$(link)
$(BUILD)/tests/scramble: $(call objects,tests/support/scramble.c) $(BUILD)/obj/libraries
	$(link)

test-programs: tools $(UNIT_TESTS) $(GENERATORS) $(OTF2_WRITERS) $(addprefix $(BUILD)/,tests/check_paje tests/print_events tests/scramble bench/measure)
test-programs: $(call objects,tests/mpi/yield.c)

check: all test-programs check-units
	BUILD=$(BUILD) tests/run
check-units: $(UNIT_TESTS)
	@set -e; for suite in $^; do $$suite; done

# Only the converters are sanitized. The programs that write and judge traces are those of the plain build.
ASAN := BUILD=$(BUILD)/asan CC='$(CLANG)' CFLAGS='-O2 -g1' SANITIZE=address,undefined
asan-tools:
	$(MAKE) $(ASAN) tools
check-sanitized: test-programs asan-tools
	$(MAKE) $(ASAN) check-units fuzzers
	tests/fuzz/run $(BUILD)/asan 0
	BUILD=$(BUILD) BIN=$(BUILD)/asan/bin SEEDS=$(or $(SEEDS),8) tests/run $(filter-out $(UNSANITIZED),$(wildcard tests/cli/*.sh))

# This one has zlib in place of ISA-L, so that both codecs are tested.
TSAN := BUILD=$(BUILD)/tsan CC='$(CLANG)' CFLAGS='-O1 -g1' SANITIZE=thread ISAL=no
tsan-tools:
	$(MAKE) $(TSAN) tools $(BUILD)/tsan/tests/unit/test_codec
# ThreadSanitizer before LLVM 18 and gcc 14 cannot run with the address randomization of recent kernels.
check-threads: test-programs tsan-tools
	setarch -R $(BUILD)/tsan/tests/unit/test_codec
	BUILD=$(BUILD) BIN=$(BUILD)/tsan/bin setarch -R tests/run tests/cli/jobs.sh

# Fails if a test passes although the converters do nothing.
check-stub: all test-programs
	BUILD=$(BUILD) tests/against-stub

# One fuzzer, which like topaje keeps to the format of the name that it is run by.
$(BUILD)/fuzzers/topaje: OWN_LIBS = -fsanitize=fuzzer
$(BUILD)/fuzzers/topaje: $(call objects,tests/fuzz/target.c tests/support/rules.c) $(LIBRARY)
	$(link)
	for tool in $(OTHER_NAMES); do ln -sf topaje $(@D)/$$tool; done
fuzzers: $(BUILD)/fuzzers/topaje

# make fuzz [FUZZ_SECONDS=300] [FUZZ_TARGETS='prv pcf']. With 0 seconds, only the seeds are run.
fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz CC='$(CLANG)' SANITIZE=address,undefined,fuzzer-no-link ISAL=no fuzzers
	tests/fuzz/run $(BUILD)/fuzz $(or $(FUZZ_SECONDS),300) $(FUZZ_TARGETS)

# make bench [BENCH=manual or 'speed width'], with the variables of bench/run.
bench: all $(GENERATORS) $(BUILD)/bench/measure
	BUILD=$(BUILD) bench/run $(BENCH)
