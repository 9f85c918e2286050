PACKAGING := $(TOOLS)/packaging

.PHONY: dist test-package

dist: tools
	rm -rf dist
	"$(TOOLS)/bin/ansible-galaxy" collection build --output-path dist </dev/null 2>&1 | cat
	@test -f dist/slipway-cluster-*.tar.gz

# These two pin an ansible-lint and an ansible-core of their own.
$(PACKAGING)/.ready: | tools
	"$(TOOLS)/bin/python" -m venv --clear "$(PACKAGING)"
	"$(PACKAGING)/bin/pip" install --quiet "galaxy-importer~=0.4.44" "antsibull-docs~=2.28.0"
	touch "$@"

# The archive as users get it: ansible-test sanity, galaxy-importer, the documentation, and the main job once installed.
test-package: tools $(PACKAGING)/.ready
	"$(TOOLS)/bin/pytest" tests/package $(PYTEST_FLAGS)
