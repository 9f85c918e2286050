---
galaxy_info:
  author: The Slipway maintainers
  description: Install Open Service Broker for Azure
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  standalone: false
