---
webapp_addons: "{{ webapp_apps | slipway.cluster.webapp_addons }}"
