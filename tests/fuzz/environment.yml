# Clang with libFuzzer, behind `make fuzz`.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22.1.0
  - compiler-rt=22.1.0
  - llvm-tools=22.1.0
