---
# These imports run no task. They load each role's variables, of which only those of the listed roles are read.
- name: Load the variables of nodes
  ansible.builtin.import_role:
    name: slipway.cluster.nodes
    tasks_from: declare
    rolespec_validate: false

- name: Load the variables of metallb
  ansible.builtin.import_role:
    name: slipway.cluster.metallb
    tasks_from: declare
    rolespec_validate: false

- name: Load the variables of istio
  ansible.builtin.import_role:
    name: slipway.cluster.istio
    tasks_from: declare
    rolespec_validate: false

- name: Load the variables of traefik
  ansible.builtin.import_role:
    name: slipway.cluster.traefik
    tasks_from: declare
    rolespec_validate: false

- name: Load the variables of service_catalog
  ansible.builtin.import_role:
    name: slipway.cluster.service_catalog
    tasks_from: declare
    rolespec_validate: false

- name: Load the variables of osba
  ansible.builtin.import_role:
    name: slipway.cluster.osba
    tasks_from: declare
    rolespec_validate: false
