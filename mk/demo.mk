.PHONY: demo demo-down

# The demo starts from an empty environment, and with a configuration and an inventory of its own,
# so that nothing in the shell or the home folder can point it at a real cluster.
DEMO_PLAYBOOK = env -i PATH="$$PATH" HOME="$$HOME" TERM="$$TERM" TMPDIR="$${TMPDIR:-/tmp}" LC_ALL=C.UTF-8 \
	PYTHONNOUSERSITE=1 ANSIBLE_CONFIG="$(CURDIR)/mk/demo.cfg" "$(TOOLS)/bin/ansible-playbook" --inventory localhost,

# For example: make demo DEMO_ARGS="--check --diff"
DEMO_ARGS =

demo: tools
	@$(DEMO_PLAYBOOK) bootstrap.yml $(DEMO_ARGS) -e provision_with=sandbox

# The add-ons go with the sandbox, so that one which cannot be uninstalled leaves no process behind.
demo-down: tools
	@$(DEMO_PLAYBOOK) playbooks/provision.yml $(DEMO_ARGS) -e provision_with=sandbox \
		-e provision_state=absent -e slipway_confirm=localhost
