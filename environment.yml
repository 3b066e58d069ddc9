name: tripod
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain. The system root sets the oldest glibc that a bundle runs on.
  - gxx=15.3
  - sysroot_linux-64=2.34
  - cmake=4.4
  - ninja=1.13
  - ccache=4
  - pkg-config=0.29
  # Vulkan. The software driver is pinned exactly: its version decides the pixels.
  - mesa-lavapipe=26.2.3
  - libllvm23=23.1.3
  - libvulkan-loader=1.4.341
  - libvulkan-headers=1.4.341
  - vulkan-validation-layers=1.4.341
  - shaderc=2026.3
  # Libraries
  - bullet-cpp=3.25
  - cli11=2.7
  - draco=1.5
  - embree=4.4
  - glm=1.0
  - indicators=2.3
  - isa-l=2.32
  - libjpeg-turbo=3.2
  - libwebp-base=1.6
  - lua=5.5
  - meshoptimizer=1.0
  - nlohmann_json=3.12
  - openexr=3.4
  - sdl3=3.4
  - simdjson=4.6
  - tbb-devel=2023.1
  - xxhash=0.8
  - zlib-ng=2.3
  - zstd=1.5
  # The Python module
  - python=3.13
  - nanobind=2.12
  - numpy=2.5
  - pip=26
  - scikit-build-core=1.1
  # Tests, benchmarks and the demo
  - gtest=1.17
  - distributed=2026.8
  - mcp=1.28
  - pillow=12
  - pytest=9
  - jsonschema=4
  # Linters. Clang itself gives clang-tidy its headers, and builds the fuzzers.
  - clang-tools=22.1
  - clangxx=22.1
  - ruff=0.16
  - mypy=1.20
