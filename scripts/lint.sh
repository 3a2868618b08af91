#!/bin/sh
# Every language's formatter and linter. `make lint` runs it with the tools on the PATH.
# WGSL is validated when the GPU tests compile it, and checked by tests/gpu/test_shaders.c.
set -eu

files() {
    git ls-files --cached --others --exclude-standard "$@"
}

files '*.c' '*.h' '*.cpp' '*.hpp' | xargs clang-format --dry-run --Werror
# clang-tidy reads GCC's command lines, less what only GCC knows.
mkdir -p build/lint
sed 's/ -Wno-format-truncation//' build/compile_commands.json >build/lint/compile_commands.json
files '*.c' '*.cpp' ':!bench/peers' ':!web' | xargs -P "$(nproc)" -n 4 clang-tidy --quiet -p build/lint
files 'bench/peers/*.c' 'bench/peers/*.cpp' |
    xargs -P "$(nproc)" -I {} clang-tidy --quiet {} -- -isystem .deps/headers/include \
        --target="$(cc -dumpmachine)" --gcc-toolchain=/usr
files '*.sh' .ci/run | xargs shellcheck
files '*.py' | xargs ruff format --check
files '*.py' | xargs ruff check
for folder in packaging/python bench tests/docs tools; do
    mypy --strict --ignore-missing-imports $folder
done
# The package is checked with its generated modules, against the oldest Python that it is for.
python=.deps/python-tests/bin/python
$python python/generate/main.py --library build/lib/libvernier_workflow.so.0 --out python/vernier
mypy --strict --python-executable $python --python-version 3.10 python/vernier python/generate python/tests
