# The peers that `make bench` measures.
name: slipway-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - helmfile=1.5
  - kubernetes-helm=3.19
  - terraform-provider-helm=3.1
