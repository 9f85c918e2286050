NODE_TOOLS := $(TOOLS)/node

.PHONY: test-node

$(NODE_TOOLS)/.ready: tests/node/environment.yml $(TOOLS)/.ready
	rm -rf "$(NODE_TOOLS)"
	"$(CONDA)" env create --yes --quiet --prefix "$(NODE_TOOLS)" --file "$<"
	touch "$@"

# A real kubelet and containerd, in namespaces of their own that no packet and no process can leave.
# CHARTS names a folder of official charts, and IMAGES one of image archives: see docs/real-node.md.
# The shell stays as process 1, to reap the containers' shims.
test-node: tools $(NODE_TOOLS)/.ready
	@test "$$(id -u)" = 0 || { echo "make test-node runs a kubelet, so it needs root." >&2; exit 1; }
	CHARTS="$(CHARTS)" IMAGES="$(IMAGES)" PATH="$$PATH:/usr/sbin:/sbin" \
	unshare --net --mount --pid --fork --mount-proc --kill-child \
	sh -c '"$$@"; exit $$?' sh "$(TOOLS)/bin/pytest" tests/node $(PYTEST_FLAGS)
