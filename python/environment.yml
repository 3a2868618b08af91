# The Python that generates the binding and packs the wheel.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.10
  - pycparser=3.0
