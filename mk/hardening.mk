.PHONY: test-hardening

# Secrets traced through every playbook, the modules on a bastion, hostile input under a memory cap, and a full disk.
test-hardening: tools $(TOOLS)/hardening/.ready
	PATH="$$PATH:$(TOOLS)/hardening/bin" "$(TOOLS)/bin/pytest" tests/hardening $(PYTEST_FLAGS)
	unshare --map-root-user --mount "$(TOOLS)/bin/pytest" tests/disk $(PYTEST_FLAGS)
