# rattler-build build --recipe packaging/conda --channel conda-forge --output-dir build/conda
# Run `make web` first, and the package includes the page that `vernier share` fills.
context:
  version: 0.1.0

recipe:
  name: vernier
  version: ${{ version }}

source:
  path: ../..

outputs:
  - package:
      name: libvernier
    build:
      script:
        - cmake -S . -B build-conda -G Ninja ${CMAKE_ARGS} -DCMAKE_PREFIX_PATH="${PREFIX}" -DVERNIER_TESTS=OFF
          -DVERNIER_WEB_BUILD="${RECIPE_DIR}/../../web/dist"
        - cmake --build build-conda --parallel "${CPU_COUNT}"
        - cmake --install build-conda --strip
    requirements:
      build:
        - ${{ compiler('c') }}
        - ${{ compiler('cxx') }}
        - ${{ stdlib('c') }}
        - cmake
        - ninja
      host:
        - wgpu-native 27.0.4.*
        - webgpu-headers 0.0.0.2024.11.12.*
        - expat
        - jansson
        - libiconv
        - libzip
        - laszip
        - libpng
        - zlib
        - libjpeg-turbo
        - libtiff >=4.5
        - libharu >=2.4.5
        - freetype
        - font-ttf-opensans
        - meshoptimizer
        - draco
        - openssl
        - cspice 67.*
        - proj >=9.2
        - sdl3
        - imgui 1.92.8.*
      run:
        - wgpu-native 27.0.4.*
        - imgui 1.92.8.*
        - laszip
        - meshoptimizer
        - mesa-lavapipe
        - libvulkan-loader
      run_exports:
        - ${{ pin_subpackage('libvernier', upper_bound=None) }}
    tests:
      - script:
          - vernier witness --software
          - vernier render solar-system --size 320x180 -o planets.png
    about:
      summary: The libraries and the command of Vernier
      license: MIT
      license_file: LICENSE

  - package:
      name: vernier
    build:
      noarch: python
      script:
        - python -m pip install . --no-deps --no-build-isolation --config-settings libraries="${PREFIX}"
    requirements:
      build:
        - ${{ compiler('c') }}
        - ${{ stdlib('c') }}
      host:
        - ${{ pin_subpackage('libvernier', exact=True) }}
        - python >=3.10
        - pip
        - pycparser
      run:
        - ${{ pin_subpackage('libvernier', exact=True) }}
        - python >=3.10
        - numpy >=1.24
      ignore_run_exports:
        from_package:
          - ${{ compiler('c') }}
          - ${{ stdlib('c') }}
    tests:
      - script:
          - python -c "import vernier; assert vernier.load('solar-system').render(size=(64, 36)).any()"
    about:
      summary: Draws and measures scenes from a millimetre to a galaxy
      license: MIT
      license_file: LICENSE
