HARDENING := $(TOOLS)/hardening

.PHONY: test-hardening

$(HARDENING)/.ready: tests/hardening/environment.yml | tools
	rm -rf "$(HARDENING)"
	"$(CONDA)" env create --yes --quiet --prefix "$(HARDENING)" --file "$<"
	touch "$@"

# Secrets traced through every playbook, the modules on a bastion, and hostile input under a memory cap.
test-hardening: tools $(HARDENING)/.ready
	PATH="$$PATH:$(HARDENING)/bin" "$(TOOLS)/bin/pytest" tests/hardening $(PYTEST_FLAGS)
