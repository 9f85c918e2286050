TOOLS := $(CURDIR)/.tools
CONDA := $(firstword $(shell command -v micromamba || command -v mamba || command -v conda || true) $(MAMBA_EXE) $(CONDA_EXE))
export PATH := $(TOOLS)/bin:$(PATH)

# One worker more than two cores, because the tests spend a part of their time waiting.
PARALLEL := -n 3 --dist loadfile

.PHONY: tools test lint

tools: $(TOOLS)/.ready

# Lines marked "sandbox" name programs that are built for Linux on x86-64 only.
$(TOOLS)/.ready: environment.yml
	@test -n "$(CONDA)" || { echo "Install micromamba, mamba or conda first: https://mamba.readthedocs.io" >&2; exit 1; }
	rm -rf "$(TOOLS)"
	spec="$$(mktemp -d)" && trap 'rm -rf "$$spec"' EXIT && \
	if [ "$$(uname -sm)" = "Linux x86_64" ]; then cat environment.yml; else grep -v '# sandbox$$' environment.yml; fi > "$$spec/environment.yml" && \
	PIP_ROOT_USER_ACTION=ignore "$(CONDA)" env create --yes --quiet --prefix "$(TOOLS)" --file "$$spec/environment.yml"
	touch "$@"

# A suite that needs further programs lists them in an environment of its own.
$(TOOLS)/%/.ready: tests/%/environment.yml | tools
	rm -rf "$(@D)"
	PIP_ROOT_USER_ACTION=ignore "$(CONDA)" env create --yes --quiet --prefix "$(@D)" --file "$<"
	touch "$@"

test: tools
	"$(TOOLS)/bin/pytest" $(PARALLEL) $(PYTEST_FLAGS)

lint: tools
	"$(TOOLS)/bin/ruff" check .
	"$(TOOLS)/bin/ruff" format --check .
	"$(TOOLS)/bin/mypy"
	ANSIBLE_COLLECTIONS_PATH="$(CURDIR)/collections" "$(TOOLS)/bin/ansible-lint" --offline </dev/null

include $(wildcard mk/*.mk)
