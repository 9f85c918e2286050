.PHONY: test-node

# A real kubelet and containerd, in namespaces of their own that no packet and no process can leave.
# CHARTS names a folder of official charts, and IMAGES one of image archives: see docs/real-node.md.
# The shell stays as process 1, to reap the containers' shims.
test-node: tools $(TOOLS)/node/.ready
	@test "$$(id -u)" = 0 || { echo "make test-node runs a kubelet, so it needs root." >&2; exit 1; }
	CHARTS="$(CHARTS)" IMAGES="$(IMAGES)" PATH="$$PATH:/usr/sbin:/sbin" \
	unshare --net --mount --pid --fork --mount-proc --kill-child \
	sh -c '"$$@"; exit $$?' sh "$(TOOLS)/bin/pytest" tests/node $(PYTEST_FLAGS)
