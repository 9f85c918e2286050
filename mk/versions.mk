OLDEST := $(TOOLS)/oldest

.PHONY: test-oldest

$(OLDEST)/.ready: tests/oldest-environment.yml | tools
	rm -rf "$(OLDEST)"
	PIP_ROOT_USER_ACTION=ignore "$(CONDA)" env create --yes --quiet --prefix "$(OLDEST)" --file "$<"
	touch "$@"

# The suite of `make test`, on the oldest Python, ansible-core, kubernetes package, Helm and Kubernetes that are supported.
test-oldest: tools $(OLDEST)/.ready
	PATH="$(OLDEST)/bin:$$PATH" "$(OLDEST)/bin/pytest" $(PARALLEL) $(PYTEST_FLAGS)
