---
galaxy_info:
  author: The Slipway maintainers
  description: Taint nodes, and run DaemonSets on them
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  standalone: false
