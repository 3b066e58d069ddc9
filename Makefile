# Everything runs in the pinned environment, .env, which is created on first use. docs/building.md lists the targets.
PRESET ?= release
JOBS ?= $(shell nproc)

ifneq ($(words $(CURDIR)),1)
$(error "$(CURDIR)" has a space in it, which a conda environment cannot have: move the checkout to a path with none)
endif

ENV := $(or $(realpath .env),$(CURDIR)/.env)
BUILD := build/$(PRESET)
TRIPOD := $(BUILD)/bin/tripod
BUNDLE := build/tripod$(subst $() ,,$(addprefix -,$(sort $(WITH)))).tar.gz
# A sanitizer's runtime cannot be bundled, run under a cap on memory, or loaded into Python.
SANITIZED := $(findstring sanitize,$(PRESET))
FORMATTED = $(or $(FILES),$(shell find $(wildcard bench examples include python src tests) -name '*.[ch]pp' -o -name '*.h'))

export PATH := $(ENV)/bin:$(PATH)
export CMAKE_PREFIX_PATH := $(ENV)
export CXX := $(ENV)/bin/x86_64-conda-linux-gnu-g++
export CCACHE_BASEDIR := $(CURDIR)
export TSAN_OPTIONS ?= suppressions=$(CURDIR)/tests/sanitizers/thread.supp
export LSAN_OPTIONS ?= suppressions=$(CURDIR)/tests/sanitizers/leak.supp print_suppressions=0

.PHONY: build command demo test bench bundle lint tidy format clean configure environment
# The targets share one build folder, and each is parallel inside.
.NOTPARALLEL:

build: configure
	cmake --build $(BUILD) -j $(JOBS) $(if $(TARGET),--target $(TARGET))

command: configure
	cmake --build $(BUILD) -j $(JOBS) --target tripod

demo: command
	python examples/demo/make_scene.py build/demo/still-life.glb
	$(TRIPOD) capture build/demo/still-life.glb --camera portrait -o $(CURDIR)/build/demo/still-life.png

test: build
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error
	TRIPOD_TEST_PROGRAM=$(CURDIR)/$(TRIPOD) pytest tests/cli $(if $(SANITIZED),-k 'not licence and not out_of_device_memory')
	$(if $(SANITIZED),,TRIPOD_TEST_PROGRAM=$(CURDIR)/$(TRIPOD) pytest tests/python)

bench: command
	python bench/race.py --tripod $(TRIPOD) $(ARGS)

bundle: command
	$(if $(filter-out software validation,$(WITH)),$(error WITH may hold "software" and "validation", not "$(WITH)"))
	rm -rf $(BUILD)/bundle
	for part in command $(WITH); do \
	  cmake --install $(BUILD) --prefix $(CURDIR)/$(BUILD)/bundle/tripod --component $$part --strip || exit; \
	done
	python tools/licenses.py $(ENV) $(BUILD)/bundle/tripod
	tar --create --gzip --owner=0 --group=0 --file $(BUNDLE) --directory $(BUILD)/bundle tripod
	@du -h $(BUNDLE)

lint: configure
	@clang-format --dry-run --Werror $(filter-out %.py,$(FORMATTED))
	ruff check
	ruff format --check
	mypy
	$(MAKE) --no-print-directory tidy

tidy: configure
	python tools/tidy.py --build $(BUILD) --jobs $(JOBS) $(FILES)

format: environment
	@$(if $(filter-out %.py,$(FORMATTED)),clang-format -i $(filter-out %.py,$(FORMATTED)))
	$(if $(FILES),$(if $(filter %.py,$(FILES)),ruff format $(filter %.py,$(FILES))),ruff format)

clean:
	rm -rf build

configure: environment
	@test -f $(BUILD)/build.ninja || cmake --preset $(PRESET)

environment:
	@tools/environment
