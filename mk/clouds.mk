KOPS_VERSION := v1.36.2

.PHONY: test-clouds test-examples kops

# The tests get a network namespace with nothing but loopback, so no provider can reach a real cloud.
# Those that need kops or aks-engine-azurestack skip unless it is on PATH; `make kops` puts kops there.
test-clouds: tools $(TOOLS)/clouds/.ready $(TOOLS)/hardening/.ready
	PATH="$$PATH:$(TOOLS)/hardening/bin" unshare --map-root-user --net "$(TOOLS)/bin/pytest" tests/clouds $(PYTEST_FLAGS)

kops: $(TOOLS)/bin/kops

# Needs Go, and compiles for about ten minutes on two cores.
$(TOOLS)/bin/kops: | tools
	GOBIN="$(TOOLS)/bin" go install k8s.io/kops/cmd/kops@$(KOPS_VERSION)

test-examples: tools
	"$(TOOLS)/bin/pytest" tests/examples $(PYTEST_FLAGS)
