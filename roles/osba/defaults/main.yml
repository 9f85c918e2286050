---
# `ansible-doc -t role slipway.cluster.osba` describes each. A blank value means the default.
osba_state: present
osba_namespace: osba
osba_release_name: osba
osba_image:
osba_subscription_id:
osba_tenant_id:
osba_client_id:
osba_client_secret:
osba_environment: AzurePublicCloud
osba_min_stability: PREVIEW
osba_encryption_key:
osba_rotate_secrets: false
osba_redis_image: docker.io/library/redis:7.2-alpine
osba_redis_size: 1Gi
osba_redis_storage_class:
osba_redis_host:
osba_redis_port: 6379
osba_redis_tls: false
osba_redis_password:
osba_install_catalog: true
osba_values: {}
