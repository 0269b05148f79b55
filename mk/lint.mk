# Formatting and static analysis of all C, shell, Python and JavaScript, wherever it is in the tree.
.PHONY: lint lint-format lint-shell lint-python lint-page

# $(call find_sources,TESTS): the project's own files that pass those tests of find(1).
find_sources = $(patsubst ./%,%,$(sort $(shell find . \( -name .git -o -name node_modules -o -path ./build -o -path './$(BUILD)' \
    -o -path ./tests/fixtures \) -prune -o -type f $1)))
# $(call find_scripts,REGEX): the programs whose first line names such an interpreter.
find_scripts = $(call find_sources,-perm -u=x -exec awk '/^.!.*[ \/]$1/ { print FILENAME } { nextfile }' {} +)

C_SOURCES := $(call find_sources,-name '*.[ch]' -print)
SHELL_SOURCES = $(sort $(call find_sources,-regex '.*\.\(ba\)?sh' -print) $(call find_scripts,(ba)?sh))
PYTHON_SOURCES = $(sort $(call find_sources,-name '*.py' -print) $(call find_scripts,python))
JAVASCRIPT_SOURCES = $(call find_sources,-name '*.js' -print)
TYPED_PYTHON = $(filter-out tests/%,$(PYTHON_SOURCES))
# What includes mpi.h is left to tidy-libaky.
TIDIED := $(filter-out libaky/% $(AKY_PROGRAMS) tests/otf2/programs/% $(if $(HAS_ISAL),,%_isal.c),$(filter %.c,$(C_SOURCES)))
# The product goes a folder at a time, since most of a small file's time goes into its headers.
FOLDERS := $(patsubst %/,%,$(sort $(dir $(PRODUCT))))
TIDIED_ALONE := $(filter-out $(PRODUCT),$(TIDIED))
RUFF ?= $(or $(shell command -v ruff),"$$(scripts/conda-prefix ruff=0.16.9 --no-deps)/bin/ruff")

lint: lint-format lint-shell lint-python lint-page tidy-libaky
lint: $(FOLDERS:%=tidy-folder/%) $(addprefix tidy/,$(TIDIED_ALONE))

lint-format:
	clang-format --dry-run -Werror $(C_SOURCES) $(call find_sources,-name '*.cpp' -print)

lint-shell:
	shellcheck -x $(SHELL_SOURCES)

lint-python:
	$(if $(PYTHON_SOURCES),$(RUFF) check --quiet --no-cache $(PYTHON_SOURCES))
	$(if $(TYPED_PYTHON),mypy --disallow-untyped-defs --scripts-are-modules --cache-dir=$(BUILD)/mypy $(TYPED_PYTHON))

# ESLint and Prettier are the releases that package-lock.json names.
node_modules/.package-lock.json: package-lock.json
	npm ci --silent --no-audit --no-fund --ignore-scripts

lint-page: node_modules/.package-lock.json
	node_modules/.bin/eslint --max-warnings 0 $(JAVASCRIPT_SOURCES)
	node_modules/.bin/prettier --log-level warn --check $(JAVASCRIPT_SOURCES) $(call find_sources,-name '*.css' -print)

tidy = clang-tidy --quiet $1 -- $(SOURCE_FLAGS) $(SOURCE_SUM) -Ilibtopaje $(OTF2_CFLAGS) $(XML_CFLAGS)
tidy/%: always | $(ASSETS)
	@$(call tidy,$*)
# clang's analyzer looks into the included files only if the one that includes them has this name.
$(FOLDERS:%=$(BUILD)/gen/%/UnifiedSource.c): $(BUILD)/gen/%/UnifiedSource.c: always
	@mkdir -p $(@D)
	@printf '#include "%s"\n' $(filter $(wildcard $*/*.c),$(PRODUCT)) >$@
tidy-folder/%: $(BUILD)/gen/%/UnifiedSource.c always | $(ASSETS)
	@$(call tidy,--config-file=.clang-tidy --checks=-bugprone-suspicious-include $<)
