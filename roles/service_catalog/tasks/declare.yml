---
# Importing this file loads the role's variables, and costs no task.
[]
