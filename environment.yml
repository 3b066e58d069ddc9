name: tripod
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - gxx=15.3
  - cmake=4.4
  - ninja
  - ccache
  - clang-tools=22.1
  - pkg-config
  # Vulkan. The software driver is pinned exactly: its version decides the pixels.
  - mesa-lavapipe=26.2.3
  - libllvm23=23.1.3
  - libvulkan-loader=1.4.341
  - libvulkan-headers=1.4.341
  - vulkan-validation-layers
  - shaderc=2026.3
  # Libraries
  - cli11
  - draco=1.5
  - glm
  - indicators
  - isa-l
  - libjpeg-turbo
  - libwebp-base
  - lua=5.5
  - meshoptimizer=1.0
  - nlohmann_json
  - openexr
  - simdjson
  - tbb-devel
  - xxhash
  - zstd
  # Tests, benchmarks and their linters
  - gtest
  - rapidcheck
  - python=3.13
  - numpy
  - pillow
  - pytest
  - jsonschema
  - ruff
  - mypy
