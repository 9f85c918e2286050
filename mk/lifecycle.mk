.PHONY: test-lifecycle

# AWX, the pipelines, promotion, blue and green, and destroy: many whole runs, so they are not part of `make test`.
test-lifecycle: tools
	"$(TOOLS)/bin/pytest" -n 2 --dist loadfile tests/lifecycle
