---
# The cluster is there already, and no stack describes it.
[]
