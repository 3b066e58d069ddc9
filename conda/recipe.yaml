# The versions are those of environment.yml; a test holds the two together.
package:
  name: tripod
  version: 0.2.1

source:
  path: ..

build:
  script:
    file: build.sh
    env:
      CMAKE_CXX_COMPILER_LAUNCHER: ${{ env.get("CMAKE_CXX_COMPILER_LAUNCHER", default="") }}
      CMAKE_BUILD_PARALLEL_LEVEL: ${{ env.get("CMAKE_BUILD_PARALLEL_LEVEL", default="") }}

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake 4.4.*
    - ninja 1.13.*
    - pkg-config 0.29.*
  host:
    - bullet-cpp 3.25.*
    - cli11 2.7.*
    - draco 1.5.*
    - embree 4.4.*
    - glm 1.0.*
    - indicators 2.3.*
    - isa-l 2.32.*
    - libjpeg-turbo 3.2.*
    - libllvm23 23.1.3.*
    - libvulkan-headers 1.4.341.*
    - libvulkan-loader 1.4.341.*
    - libwebp-base 1.6.*
    - lua 5.5.*
    - mesa-lavapipe 26.2.3.*
    - meshoptimizer 1.0.*
    - nanobind 2.12.*
    - nlohmann_json 3.12.*
    - openexr 3.4.*
    - pip 26.*
    - python 3.13.*
    - scikit-build-core 1.1.*
    - sdl3 3.4.*
    - shaderc 2026.3.*
    - simdjson 4.6.*
    - tbb-devel 2023.1.*
    - xxhash 0.8.*
    - zlib-ng 2.3.*
    - zstd 1.5.*
  run:
    # These decide the pixels.
    - mesa-lavapipe 26.2.3.*
    - libllvm23 23.1.3.*
    - shaderc 2026.3.*
    - libjpeg-turbo 3.2.*
    # These are opened at run time, or their packages do not ask to be kept.
    - bullet-cpp 3.25.*
    - draco 1.5.*
    - embree 4.4.*
    - isa-l 2.32.*
    - libvulkan-loader 1.4.341.*
    - lua 5.5.*
    - meshoptimizer 1.0.*
    - numpy >=2
    - python

tests:
  - script:
      - echo 'scene.sphere {}' > ball.lua
      - tripod capture ball.lua --device software --size 64x64 -o ball.png
      - python -c "import tripod; tripod.capture('ball.lua', device='software', size=(64, 64))"

about:
  summary: Renders glTF scenes to the same pixels every time, with or without a GPU, and explains them
  license: MIT
  license_file: LICENSE
