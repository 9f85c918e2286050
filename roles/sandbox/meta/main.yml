---
galaxy_info:
  author: The Slipway maintainers
  description: A real Kubernetes control plane with simulated nodes, for demos, tests and rehearsals
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
