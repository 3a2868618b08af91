# The peers behind `make bench`.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy=2.5.4
  - pillow=12.3.0
  - vtk-base=9.7.0
