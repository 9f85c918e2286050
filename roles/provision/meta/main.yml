---
galaxy_info:
  author: The Slipway maintainers
  description: Build the infrastructure of a cluster, and hand on its kubeconfig.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  standalone: false
dependencies: []
