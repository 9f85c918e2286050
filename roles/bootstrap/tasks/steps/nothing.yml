---
# The cluster is left alone, and the summary says why.
[]
