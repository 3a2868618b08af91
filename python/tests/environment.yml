# The oldest Python that the wheel is for, with packages that bring other copies of its libraries.
# This PROJ is older than the wheel's on purpose.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.10
  - pip=26.2.1
  - pytest=9.1.1
  - pycparser=3.0
  - numpy=2.2.6
  - pandas=2.3.3
  - pandas-stubs=2.3.3.260113
  - pillow=12.3.0
  - proj=9.6.2
  - pyproj=3.7.1
  - spiceypy=8.0.2
