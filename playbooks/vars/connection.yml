---
# A host is a cluster, not a machine: its modules run here, with Ansible's own Python, unless it names a bastion.
# A play's variables outrank the inventory's, so each of these gives way to the inventory by hand.
_slipway_local: "{{ hostvars[inventory_hostname] | slipway.cluster.runs_locally }}"
ansible_connection: >-
  {{ hostvars[inventory_hostname].ansible_connection | default('local' if _slipway_local else 'ssh', true) }}
ansible_python_interpreter: >-
  {{ hostvars[inventory_hostname].ansible_python_interpreter
     | default(ansible_playbook_python if _slipway_local else 'auto_silent', true) }}
# Pipelining is quicker, and keeps a module's arguments, secrets among them, off the disk.
ansible_pipelining: "{{ hostvars[inventory_hostname].ansible_pipelining | default(true) }}"
