---
# `ansible-doc -t role slipway.cluster.webapp` describes each. A blank value means the default.
webapp_apps: []
