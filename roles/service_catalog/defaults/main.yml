---
# `ansible-doc -t role slipway.cluster.service_catalog` describes each. A blank value means the default.
service_catalog_state: present
service_catalog_namespace: catalog
service_catalog_release_name: catalog
service_catalog_version:
service_catalog_image:
service_catalog_rotate_secrets: false
service_catalog_values: {}
