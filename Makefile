# Sets up the conda-forge environments under .deps/ and drives CMake.
# Packagers can skip this file and run CMake against their own libraries.

PREFIX ?= /usr/local
WERROR ?= ON
# OFF leaves the web viewer out of the wheel, for a machine that cannot build it.
WEB ?= ON
ENV := $(CURDIR)/.deps/env
CMAKE := "$(ENV)/bin/cmake"
CONFIGURE := $(CMAKE) -S . -G Ninja -DCMAKE_MAKE_PROGRAM="$(ENV)/bin/ninja" \
	-DCMAKE_PREFIX_PATH="$(ENV)" -DCMAKE_INSTALL_RPATH="$(ENV)/lib" -DVERNIER_WERROR=$(WERROR) --log-level=WARNING

# Tests run on the packaged software GPU, so that every machine gives the same pictures.
SOFTWARE_GPU := VK_DRIVER_FILES="$(ENV)/share/vulkan/icd.d/lvp_icd.$(shell uname -m).json"
CTEST := $(SOFTWARE_GPU) "$(ENV)/bin/ctest" --output-on-failure --parallel 2 --test-dir

MEMORY_CHECKS := address,undefined,float-cast-overflow
THREADED_TESTS := io_las io_public_data io_streaming query_deviation query_rays query_verify query_volumes \
	scene_batches stream_tiles gpu_loading gpu_terrain ifc_reading
FUZZ_SECONDS ?= 600

.PHONY: all demo test sanitize sanitize-threads fuzz lint format bench install archive test-package test-bcf clean
.PHONY: web lint-web test-web bench-web deps programs wheel test-python test-docs

all: build/build.ninja
	$(CMAKE) --build build

deps: .deps/env/ready

programs: build/build.ninja
	$(CMAKE) --build build --target vernier vernier-view

demo: all
	scripts/demo.sh build

test: all
	$(CTEST) build

sanitize: build-sanitize/build.ninja
	$(CMAKE) --build build-sanitize
	$(CTEST) build-sanitize

sanitize-threads: build-threads/build.ninja
	$(CMAKE) --build build-threads --target $(THREADED_TESTS)
	$(CTEST) build-threads --tests-regex "^($(subst $() ,|,$(THREADED_TESTS)))$$"

fuzz: build-fuzz/build.ninja
	$(CMAKE) --build build-fuzz --target fuzz
	tests/fuzz/run.sh build-fuzz $(FUZZ_SECONDS) $(FUZZ_KINDS)

lint: all .deps/lint/ready .deps/headers/ready .deps/python-tests/ready
	PATH="$(CURDIR)/.deps/lint/bin:$$PATH" scripts/lint.sh

format: .deps/lint/ready
	git ls-files -co --exclude-standard '*.c' '*.h' '*.cpp' '*.hpp' | xargs .deps/lint/bin/clang-format -i
	.deps/lint/bin/ruff format

bench: all .deps/bench/ready
	.deps/bench/bin/python bench/run.py build $(BENCH_FLAGS)

# The browser's engine and viewer, in web/dist. Nothing else needs what these set up.
NPM := PATH="$(CURDIR)/.deps/emscripten/bin:$$PATH" npm --prefix web

web: build-web/build.ninja web/node_modules/ready
	$(CMAKE) --build build-web
	$(NPM) run build

lint-web: web .deps/lint/ready
	$(NPM) run lint
	ls web/wasm/*.c | xargs -P 2 -n 2 .deps/lint/bin/clang-tidy --quiet -p build-web

test-web: all web
	$(SOFTWARE_GPU) $(NPM) test

bench-web: all web
	$(NPM) run bench

install: programs
	$(CMAKE) --install build --prefix "$(PREFIX)"

archive: programs
	packaging/archive.sh "$(ENV)" build

test-package: all archive
	tests/package.sh "$(ENV)" build

wheel: programs .deps/python/ready $(if $(filter OFF,$(WEB)),,web)
	rm -rf build/dist
	.deps/python/bin/python packaging/python/backend.py "$(ENV)" build build/dist

# The environment has NumPy and the packages that the wheel must get along with.
test-python: wheel demo .deps/python-tests/ready
	.deps/python-tests/bin/python -m venv --clear --system-site-packages --without-pip build/venv
	build/venv/bin/python -m pip install --quiet --no-index build/dist/vernier-*.whl
	VERNIER_BUILD="$(CURDIR)/build" build/venv/bin/python -m pytest -q python/tests
	build/venv/bin/python tests/docs/check.py build --python

test-docs: demo .deps/lint/ready
	$(SOFTWARE_GPU) .deps/lint/bin/python tests/docs/check.py build

# The reader comes without its dependencies, since IfcOpenShell itself is gigabytes.
test-bcf: all .deps/lint/ready .deps/bcf/ready
	PYTHONPATH=.deps/bcf $(SOFTWARE_GPU) .deps/lint/bin/python tests/bcf/read_back.py build

clean:
	rm -rf build build-sanitize build-threads build-fuzz build-web web/dist

build/build.ninja: | .deps/env/ready
	$(CONFIGURE) -B build -DCMAKE_BUILD_TYPE=Release

build-sanitize/build.ninja: | .deps/env/ready
	$(CONFIGURE) -B build-sanitize -DCMAKE_BUILD_TYPE=None -DVERNIER_SANITIZE=$(MEMORY_CHECKS)

build-threads/build.ninja: | .deps/env/ready
	$(CONFIGURE) -B build-threads -DCMAKE_BUILD_TYPE=None -DVERNIER_SANITIZE=thread -DVERNIER_VIEWER=OFF

build-fuzz/build.ninja: | .deps/env/ready .deps/fuzz/ready
	CC="$(CURDIR)/.deps/fuzz/bin/clang --target=$$(cc -dumpmachine) --gcc-toolchain=/usr" \
	CXX="$(CURDIR)/.deps/fuzz/bin/clang --driver-mode=g++ --target=$$(cc -dumpmachine) --gcc-toolchain=/usr" \
	$(CONFIGURE) -B build-fuzz -DCMAKE_BUILD_TYPE=None -DVERNIER_WERROR=OFF -DVERNIER_VIEWER=OFF \
		-DVERNIER_SANITIZE=$(MEMORY_CHECKS),fuzzer-no-link

build-web/build.ninja: | .deps/env/ready .deps/emscripten/ready .deps/web-sources/ready
	$(CMAKE) -S web/wasm -B build-web -G Ninja -DCMAKE_MAKE_PROGRAM="$(ENV)/bin/ninja" --toolchain toolchain.cmake \
		-DEMSCRIPTEN_PREFIX="$(CURDIR)/.deps/emscripten" -DNATIVE_PREFIX="$(ENV)" \
		-DSOURCES="$(CURDIR)/.deps/web-sources" --log-level=WARNING

.deps/emscripten/ready: web/environment.yml
	scripts/create-env.sh $^ "$(CURDIR)/$(@D)"
	touch $@

.deps/web-sources/ready: web/wasm/sources.txt
	web/scripts/fetch-sources.sh $^ $(@D)
	touch $@

web/node_modules/ready: web/package-lock.json | .deps/emscripten/ready
	$(NPM) ci --ignore-scripts
	touch $@

.deps/env/ready: environment.yml
.deps/lint/ready: .ci/environment.yml
.deps/headers/ready: .ci/peer-headers.txt
.deps/fuzz/ready: tests/fuzz/environment.yml
.deps/bench/ready: bench/environment.yml
.deps/bcf/ready: tests/bcf/reader.txt
.deps/python/ready: python/environment.yml
.deps/python-tests/ready: python/tests/environment.yml
$(patsubst %,.deps/%/ready,env lint headers fuzz bench bcf python python-tests):
	scripts/create-env.sh $^ "$(CURDIR)/$(@D)"
	touch $@
