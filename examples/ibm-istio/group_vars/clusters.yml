---
region: eu-de
database_password: "{{ lookup('ansible.builtin.env', 'DATABASE_PASSWORD', default=undef()) }}"

provision_path: infrastructure
provision_variables:
  name: shop-{{ inventory_hostname }}
  region: "{{ region }}"
  network_cidr: "{{ network_cidr }}"
  workers_per_zone: "{{ workers_per_zone }}"
provision_secret_variables:
  database_password: "{{ database_password }}"

# One state for each cluster, in Cloud Object Storage, with HMAC keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
# A stack that is given its backend here runs in a private copy, where the provider also puts the cluster's keys.
provision_backend_type: s3
provision_backend:
  bucket: example-terraform-state
  key: "{{ inventory_hostname }}.tfstate"
  region: "{{ region }}"
  endpoints:
    s3: https://s3.{{ region }}.cloud-object-storage.appdomain.cloud
  skip_credentials_validation: true
  skip_region_validation: true
  skip_requesting_account_id: true
  skip_s3_checksum: true

database_host: "{{ provision_outputs.database_host }}"

bootstrap_addons: [istio]
istio_namespaces: [shop]
istio_strict_mtls: true
bootstrap_extra_addons:
  - name: database
    namespace: shop
    needs: [istio]
    manifests:
      - apiVersion: v1
        kind: Secret
        metadata: {name: database}
        stringData:
          host: "{{ database_host }}"
          password: "{{ database_password }}"
