# Everything runs in the pinned environment, which is created on first use.
ENV := $(CURDIR)/.env
PRESET ?= release
BUILD := build/$(PRESET)
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)

export PATH := $(ENV)/bin:$(PATH)
export CMAKE_PREFIX_PATH := $(realpath $(ENV))
export CXX := $(realpath $(ENV))/bin/x86_64-conda-linux-gnu-g++
export CCACHE_BASEDIR := $(CURDIR)

.PHONY: build
build:
	test -f $(BUILD)/build.ninja || cmake --preset $(PRESET)
	cmake --build $(BUILD) -j $(or $(JOBS),$(shell nproc)) $(if $(TARGET),--target $(TARGET))
