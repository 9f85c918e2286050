---
# What `make test-upstream` needs beyond the main tools.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - terraform-provider-helm=3.1
