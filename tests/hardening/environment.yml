name: slipway-hardening
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openssh
  - strace
