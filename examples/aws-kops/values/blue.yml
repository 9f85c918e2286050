---
node_groups:
  nodes:
    min: 3
