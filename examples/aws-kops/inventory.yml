---
# Two stateless clusters in the shared network, each in its own part of the addresses.
clusters:
  hosts:
    blue:
      network_part: 10.20.64.0/18
    green:
      network_part: 10.20.128.0/18
