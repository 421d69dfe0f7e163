# The front door. Each target installs what it lacks, so any of them can be the first to run.
# WERROR=ON makes compiler warnings errors.

WERROR ?= OFF
PREFIX ?= /usr/local
CONFIGURE = cmake -S . -G Ninja --log-level=WARNING -DWEFT_WERROR=$(WERROR) -DWEFT_BUILD_BENCH=OFF
CTEST = ctest --output-on-failure --no-tests=error --timeout 600 --parallel $(shell nproc)
OLDER_CPUS = $(if $(filter x86_64,$(shell uname -m)),x86-64-v3 x86-64-v2)
GL_LEVELS = $(if $(OLDER_CPUS),'' minimal)
FOLD_TABLES = 'bench/run --folds' build/weft-bench-dot
PROGRAM_TABLES = 'bench/run --programs' 'bench/run --records' build/weft-bench-in-place 'bench/run --gradients'
C_FILES = $(shell find include src bindings cli examples tests bench -name '*.[ch]' -not -path '*/node_modules/*')
WEB_C_FILES = $(wildcard src/web/*.c src/os/wasm/*.c bindings/web/*.c bench/intrinsics/*.c)
NODE_PACKAGES = node_modules/.package-lock.json $(addsuffix /node_modules/.package-lock.json,tests/api-js/peers tests/packaging/tools tests/webgpu/peer)

.PHONY: build demo bench bench-browser bench-folds bench-modelled gpu-check fuzz fuzz-source lint format clean build-bench build-tests build-sanitize lint-tools
.PHONY: test test-release test-c test-threads test-js test-sanitize test-js-sanitize
.PHONY: install package test-package test-firefox test-git-install native web playground report
.NOTPARALLEL:

build: native web

native:
	@scripts/install-packages build
	$(CONFIGURE) -B build -DWEFT_BUILD_TESTS=OFF
	cmake --build build
	DESTDIR= cmake --install build --component addon --strip --prefix '$(CURDIR)' >/dev/null

# dist/: the browser's build, which Node also falls back on.
web: node_modules/.package-lock.json
	@scripts/install-packages web
	scripts/build-web -DWEFT_WERROR=$(WERROR)

# The release's tarball, with an addon for each of x64 and arm64 that needs only an old glibc.
package: web
	@scripts/install-packages package
	scripts/package/build -DWEFT_WERROR=$(WERROR)

install: native
	cmake --install build --prefix '$(PREFIX)'

demo: native
	node examples/mandelbrot.js build/mandelbrot.png

playground: web
	node examples/playground/serve.js

# Weft beside gpu.js, its WebAssembly on one thread, irregular kernels, Weft beside native code, and its scatters, scans
# and reductions. A fault in one table does not hide the next.
bench: build-bench web
	status=0; for table in bench/run 'bench/run --wasm' 'bench/run --irregular' build/weft-bench $(FOLD_TABLES) $(PROGRAM_TABLES); do $$table || status=1; echo; done; exit $$status

bench-browser: web
	@scripts/install-packages test
	status=0; for table in --browser --webgpu; do bench/run $$table || status=1; echo; done; exit $$status

# One page that checks and times whatever GPU opens it.
report: web
	node bench/report/build.js build-web/report.html

bench-modelled: build-tests
	bench/install-peers
	bench/modelled.js

bench-folds: build-bench web
	status=0; for table in $(FOLD_TABLES); do $$table || status=1; echo; done; exit $$status

# One archive with the tests and the benchmark, for a machine that has a GPU and may have nothing else.
gpu-check:
	@scripts/install-packages test
	$(CONFIGURE) -B build-gpu -DWEFT_BUILD_GPU_CHECK=ON -DWEFT_BUILD_BENCH=ON -DWEFT_BUILD_ADDON=OFF \
		-DWEFT_BENCH_ARCH=$(if $(OLDER_CPUS),x86-64-v3,armv8-a)
	cmake --build build-gpu --target cases_test api_test weft-bench
	scripts/gpu-check/pack build-gpu

test: test-release test-sanitize

# The C tests, the TSan test and the Node tests in one schedule. The next three targets are parts of it.
test-release: build-tests web $(NODE_PACKAGES)
	$(CTEST) --test-dir build

test-c: build-tests
	$(CTEST) --test-dir build --label-exclude node

test-threads: build-tests
	$(CTEST) --test-dir build --tests-regex '^threads$$'

test-js: build-tests web $(NODE_PACKAGES)
	$(CTEST) --test-dir build --label-regex node

# The C tests, and the Node tests of the API, under ASan and UBSan. These do not see into generated code, so most
# runs that only vary the kernel are left out.
test-sanitize: build-sanitize $(NODE_PACKAGES)
	$(CTEST) --test-dir build-sanitize \
		--exclude-regex '^cases-.*thread|^api-js/.*-on-minimal-gl$$|^api-js/(brain-on-gl|cases|dev-cases|examples|export-cases|generated|tools|typings|webassembly)$$|^codegen/math/'

# Every Node test under ASan and UBSan.
test-js-sanitize: build-sanitize $(NODE_PACKAGES)
	$(CTEST) --test-dir build-sanitize --label-regex node

# The CPU device in Firefox, outside CI.
test-firefox: web
	@scripts/install-packages firefox
	node --test-reporter=spec tests/browser/firefox.test.js

# The kernel cases on each addon of the release: under glibc 2.28's own loader, and under qemu.
test-package: package
	node --test-reporter=spec tests/packaging/release.test.js

# An install of the last commit from a git URL. It is a full build, and fetches the development packages.
test-git-install:
	@scripts/install-packages test
	node --test-reporter=spec tests/packaging/git.test.js

build-bench:
	@scripts/install-packages bench
	$(CONFIGURE) -B build -DWEFT_BUILD_TESTS=OFF -DWEFT_BUILD_BENCH=ON
	cmake --build build

build-tests:
	@scripts/install-packages test
	$(CONFIGURE) -B build -DWEFT_BUILD_TESTS=ON
	cmake --build build

build-sanitize:
	@scripts/install-packages test
	$(CONFIGURE) -B build-sanitize -DWEFT_SANITIZE=address,undefined -DWEFT_BUILD_ADDON=ON -DWEFT_BUILD_EXAMPLES=ON
	cmake --build build-sanitize

# Generated kernels, on this CPU, on older ones, as WebAssembly, on GL, on WebGPU and in a browser. Each run ends at COUNT kernels or after SECONDS.
fuzz: SEED ?= $(shell date +%s)
fuzz: COUNT ?= 20000
fuzz: SECONDS ?= 600
fuzz: build tests/webgpu/peer/node_modules/.package-lock.json
	@scripts/install-packages test
	status=0; for cpu in '' $(OLDER_CPUS); do \
		WEFT_CPU=$$cpu node tests/fuzz/main.js --seed $(SEED) --count $(COUNT) --seconds $(SECONDS) || status=1; \
	done; WEFT_ADDON=off node tests/fuzz/main.js --seed $(SEED) --count $(COUNT) --seconds $(SECONDS) || status=1; \
	for level in $(GL_LEVELS); do \
		WEFT_GL=$$level node tests/fuzz/main.js --device gl --seed $(SEED) --count $(COUNT) --seconds $(SECONDS) \
			|| status=1; \
	done; node tests/gradients/main.js --seed $(SEED) || status=1; \
	node tests/fuzz/main.js --device webgpu --seed $(SEED) --count $(COUNT) --seconds $(SECONDS) || status=1; \
	for device in cpu gl webgpu; do \
		node tests/fuzz/main.js --browser --device $$device --seed $(SEED) --count $(COUNT) --seconds $(SECONDS) \
			|| status=1; \
	done; exit $$status

# libFuzzer, from source text to verified IR. Its corpus and what it finds stay in build-fuzz/.
fuzz-source: SECONDS ?= 900
fuzz-source:
	@scripts/install-packages fuzz
	$(CONFIGURE) -B build-fuzz -DCMAKE_C_COMPILER=clang-19 -DWEFT_SANITIZE=address,undefined \
		-DWEFT_BUILD_FUZZER=ON -DWEFT_BUILD_TESTS=OFF
	cmake --build build-fuzz --target source_fuzzer
	node tests/fuzz/source/seed.js build-fuzz/corpus
	build-fuzz/source_fuzzer -dict=tests/fuzz/source/words.dict -max_len=2048 -timeout=30 \
		-max_total_time=$(SECONDS) -artifact_prefix=build-fuzz/ build-fuzz/corpus

# The analyser is nearly all of clang-tidy's time, most of it in functions with more paths than any budget covers.
# The default budget is 225,000 nodes a function.
lint: ANALYZER_NODES ?= 20000
lint: TIDY = xargs -I {} -P $(shell nproc) clang-tidy-19 --quiet --extra-arg=-UNDEBUG --extra-arg=-fno-caret-diagnostics \
	$(addprefix --extra-arg=,-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES))
lint: lint-tools node_modules/.package-lock.json
	clang-format-19 --dry-run --Werror $(C_FILES)
	npx eslint --max-warnings 0
	npx tsc
	node --test-reporter=dot tests/lint/layers.test.js
	node scripts/check-layers.js
	$(CONFIGURE) -B build -DWEFT_BUILD_TESTS=ON -DWEFT_BUILD_BENCH=ON
	printf '%s\n' $(filter-out $(WEB_C_FILES),$(filter %.c,$(C_FILES))) | $(TIDY) -p build {}
	printf '%s\n' $(WEB_C_FILES) | $(TIDY) {} -- --target=wasm32-unknown-emscripten --sysroot=$$(em-config CACHE)/sysroot \
		-std=gnu11 -matomics -msimd128 -D_GNU_SOURCE -Iinclude -Isrc

format: lint-tools node_modules/.package-lock.json
	clang-format-19 -i $(C_FILES)
	npx eslint --fix

lint-tools:
	@scripts/install-packages lint

node_modules/.package-lock.json: package-lock.json
	@scripts/install-packages web
	npm ci --ignore-scripts

tests/%/node_modules/.package-lock.json: tests/%/package-lock.json
	@scripts/install-packages test
	npm ci --prefix tests/$*

clean:
	rm -rf build build-sanitize build-fuzz build-gpu build-addon build-package build-web prebuilds dist
