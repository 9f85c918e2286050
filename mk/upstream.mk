.PHONY: test-upstream

# CHARTS is a folder of the official charts, unpacked, at the pinned versions. PREVIOUS_CHARTS is one of the
# releases before those; without it the upgrades are skipped. See docs/tested.md.
test-upstream: tools $(TOOLS)/upstream/.ready
	@test -d "$(CHARTS)" || { echo "Name a folder of the official charts: make test-upstream CHARTS=<folder>" >&2; exit 1; }
	SLIPWAY_TEST_CHARTS="$$(realpath "$(CHARTS)")" \
	SLIPWAY_TEST_PREVIOUS_CHARTS="$(if $(PREVIOUS_CHARTS),$$(realpath "$(PREVIOUS_CHARTS)"))" \
	"$(TOOLS)/bin/pytest" tests/upstream tests/integration/test_role_*.py tests/integration/test_mirror.py $(PYTEST_FLAGS)
