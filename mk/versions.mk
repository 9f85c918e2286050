.PHONY: test-oldest

# The suite of `make test`, on the oldest Python, ansible-core, kubernetes package, Helm and Kubernetes that are supported.
test-oldest: tools $(TOOLS)/oldest/.ready
	PATH="$(TOOLS)/oldest/bin:$$PATH" "$(TOOLS)/oldest/bin/pytest" $(PARALLEL) $(PYTEST_FLAGS)
