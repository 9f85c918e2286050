# What `make test-node` puts into .tools/node/. The kubelet and kube-proxy are in .tools/bin already.
name: slipway-node
channels:
  - conda-forge
  - nodefaults
dependencies:
  - traefik=3.7
