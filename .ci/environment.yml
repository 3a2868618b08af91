# The linters behind `make lint`.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang=22.1.0
  - shellcheck=0.11.0
  - python=3.12
  - numpy=2.5.4
  - ruff=0.16.9
  - mypy=1.20.0
