# The front door. Each target installs what it lacks, so any of them can be the first to run.
# WERROR=ON makes compiler warnings errors.

WERROR ?= OFF
CONFIGURE = cmake -S . -G Ninja --log-level=WARNING -DWEFT_WERROR=$(WERROR)
CTEST = ctest --output-on-failure --no-tests=error --parallel $(shell nproc)
OLDER_CPUS = $(if $(filter x86_64,$(shell uname -m)),x86-64-v3 x86-64-v2)
C_FILES = $(shell find include src bindings examples tests -name '*.[ch]')

.PHONY: build demo bench test test-c test-sanitize test-js fuzz fuzz-source lint format clean build-tests lint-tools
.NOTPARALLEL:

build:
	@scripts/install-packages build
	$(CONFIGURE) -B build -DWEFT_BUILD_TESTS=OFF
	cmake --build build

demo: build
	node examples/mandelbrot.js build/mandelbrot.png

bench: build
	bench/run

test: test-c test-js test-sanitize

build-tests:
	@scripts/install-packages test
	$(CONFIGURE) -B build -DWEFT_BUILD_TESTS=ON
	cmake --build build

test-c: build-tests
	$(CTEST) --test-dir build

test-js: build-tests node_modules/.package-lock.json
	node --test tests/js/*.test.js tests/math/*.test.js

# Sanitizers do not see into generated code, so two of the runs that only vary it are left out.
test-sanitize:
	@scripts/install-packages test
	$(CONFIGURE) -B build-sanitize -DWEFT_SANITIZE=address,undefined -DWEFT_BUILD_ADDON=OFF -DWEFT_BUILD_EXAMPLES=OFF
	cmake --build build-sanitize
	$(CTEST) --test-dir build-sanitize --exclude-regex 'cases-(1-thread|avx2)'

# Generated kernels, on this CPU and on older ones. Each run ends at COUNT kernels or after SECONDS.
fuzz: SEED ?= $(shell date +%s)
fuzz: COUNT ?= 20000
fuzz: SECONDS ?= 600
fuzz: build
	status=0; for cpu in '' $(OLDER_CPUS); do \
		WEFT_CPU=$$cpu node tests/fuzz/main.js --seed $(SEED) --count $(COUNT) --seconds $(SECONDS) || status=1; \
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

lint: lint-tools node_modules/.package-lock.json
	clang-format-19 --dry-run --Werror $(C_FILES)
	npx eslint --max-warnings 0
	npx tsc
	$(CONFIGURE) -B build -DWEFT_BUILD_TESTS=ON
	printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -n 1 -P $(shell nproc) clang-tidy-19 --quiet -p build \
		--extra-arg=-UNDEBUG --extra-arg=-fno-caret-diagnostics

format: lint-tools node_modules/.package-lock.json
	clang-format-19 -i $(C_FILES)
	npx eslint --fix

lint-tools:
	@scripts/install-packages lint

node_modules/.package-lock.json: package-lock.json
	@scripts/install-packages test
	npm ci --ignore-scripts

clean:
	rm -rf build build-sanitize build-fuzz
