---
- name: Build the tier that outlives the clusters
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Apply the Terragrunt layers
      slipway.cluster.terragrunt:
        path: "{{ playbook_dir }}/shared"
        work_dir: "{{ playbook_dir }}/.slipway/.shared"
