---
_sandbox_settings: "{{ lookup('slipway.cluster.settings') }}"
# Not the provision role's own folder: a host that changes its provisioner must not meet this state.
_sandbox_work_dir: "{{ _sandbox_settings.host_dir }}/sandbox-stack"
_sandbox_folder: "{{ _sandbox_settings.host_dir }}/sandbox"
