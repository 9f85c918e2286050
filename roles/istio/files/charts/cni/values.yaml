---
global:
  hub: registry.invalid/sample
  tag: latest
