#!/usr/bin/env bash
set -euo pipefail

# The same code as `make` gives, in place of the compiler package's own flags.
export CXXFLAGS="-isystem $PREFIX/include"
export CMAKE_GENERATOR=Ninja

# One build serves both: pip installs the module from it, and CMake the rest.
"$PYTHON" -m pip install . --no-deps --no-build-isolation --no-index --verbose \
  -Cbuild-dir=build/release -Cbuild.targets=all \
  -Ccmake.define.CMAKE_CXX_FLAGS_RELEASE="-O2 -fvect-cost-model=dynamic -DNDEBUG" \
  -Ccmake.define.TRIPOD_INSTALL=ON -Ccmake.define.TRIPOD_INSTALL_DEPENDENCIES=OFF
cmake --install build/release --prefix "$PREFIX" --strip
