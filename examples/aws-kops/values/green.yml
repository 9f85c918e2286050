---
# The next generation is tried here first.
node_groups:
  nodes:
    machine_type: m7i.large
