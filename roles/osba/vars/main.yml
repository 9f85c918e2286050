---
osba_addons: >-
  {{ _osba_variables | slipway.cluster.osba_addons(lookup('slipway.cluster.settings'), service_catalog_addons) }}

_osba_variables:
  osba_state: "{{ osba_state }}"
  osba_namespace: "{{ osba_namespace }}"
  osba_release_name: "{{ osba_release_name }}"
  osba_image: "{{ osba_image }}"
  osba_subscription_id: "{{ osba_subscription_id }}"
  osba_tenant_id: "{{ osba_tenant_id }}"
  osba_client_id: "{{ osba_client_id }}"
  osba_client_secret: "{{ osba_client_secret }}"
  osba_environment: "{{ osba_environment }}"
  osba_min_stability: "{{ osba_min_stability }}"
  osba_encryption_key: "{{ osba_encryption_key }}"
  osba_rotate_secrets: "{{ osba_rotate_secrets }}"
  osba_redis_image: "{{ osba_redis_image }}"
  osba_redis_size: "{{ osba_redis_size }}"
  osba_redis_storage_class: "{{ osba_redis_storage_class }}"
  osba_redis_host: "{{ osba_redis_host }}"
  osba_redis_port: "{{ osba_redis_port }}"
  osba_redis_tls: "{{ osba_redis_tls }}"
  osba_redis_password: "{{ osba_redis_password }}"
  osba_install_catalog: "{{ osba_install_catalog }}"
  osba_values: "{{ osba_values }}"
