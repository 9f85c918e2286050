---
clusters:
  hosts:
    dev:
      workers_per_zone: 1
      network_cidr: 10.30.0.0/16
    prod:
      workers_per_zone: 2
      network_cidr: 10.31.0.0/16
      slipway_protected: true
