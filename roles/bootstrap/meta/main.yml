---
galaxy_info:
  author: The Slipway maintainers
  description: Wait for a cluster, prepare its nodes and install its add-ons.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  standalone: false
dependencies: []
