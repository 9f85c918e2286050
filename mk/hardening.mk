.PHONY: test-hardening

# Secrets traced through every playbook, the modules on a bastion, and hostile input under a memory cap.
test-hardening: tools $(TOOLS)/hardening/.ready
	PATH="$$PATH:$(TOOLS)/hardening/bin" "$(TOOLS)/bin/pytest" tests/hardening $(PYTEST_FLAGS)
