---
region: eu-west-1
# The bucket of shared/root.hcl.
terraform_bucket: example-terraform-state

provision_with: kops

# The shared tier is only read, so it is in neither cluster's state.
provision_upstream:
  network:
    backend_type: s3
    backend: {bucket: "{{ terraform_bucket }}", region: "{{ region }}", key: shared/network.tfstate}
  database:
    backend_type: s3
    backend: {bucket: "{{ terraform_bucket }}", region: "{{ region }}", key: shared/database.tfstate}

# The shipped stack aws-kops makes this cluster's subnets and state store. Its outputs become kops values.
provision_variables:
  cluster_name: "shop-{{ inventory_hostname }}.k8s.local"
  region: "{{ region }}"
  zones: ["{{ region }}a", "{{ region }}b", "{{ region }}c"]
  vpc_id: "{{ provision_upstream_outputs.network.vpc_id }}"
  network_cidr: "{{ network_part }}"
provision_backend_type: s3
provision_backend:
  bucket: "{{ terraform_bucket }}"
  region: "{{ region }}"
  key: clusters/{{ inventory_hostname }}.tfstate
  use_lockfile: true

provision_kops_templates: [templates]
provision_kops_snippets: [snippets]
provision_kops_values_files: [values/defaults.yml, "values/{{ inventory_hostname }}.yml"]

database_host: "{{ provision_upstream_outputs.database.host }}"

bootstrap_addons: [traefik]
traefik_replicas: 2
bootstrap_extra_addons:
  - name: database
    namespace: shop
    manifests:
      - apiVersion: v1
        kind: Service
        metadata: {name: database}
        spec: {type: ExternalName, externalName: "{{ database_host }}"}
