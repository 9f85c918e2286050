BENCH := $(TOOLS)/bench

.PHONY: bench

# kubernetes.core comes from the `ansible` package, of which nothing else is used.
$(BENCH)/.ready: benchmarks/environment.yml | tools
	rm -rf "$(BENCH)"
	"$(CONDA)" env create --yes --quiet --prefix "$(BENCH)" --file "$<"
	PIP_ROOT_USER_ACTION=ignore "$(TOOLS)/bin/pip" install --quiet --no-deps --no-compile --target "$(BENCH)/site" ansible jsonpatch jsonpointer
	touch "$@"

# CHARTS is a folder of the official charts; without it the samples are used. See docs/performance.md.
bench: tools $(BENCH)/.ready
	"$(TOOLS)/bin/python" -m benchmarks $(if $(CHARTS),--charts "$(CHARTS)") $(BENCH_FLAGS)
