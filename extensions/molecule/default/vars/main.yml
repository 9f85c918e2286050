---
provision_with: sandbox
slipway_dir: "{{ lookup('env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/slipway"
slipway_confirm: localhost
slipway_fail_on_drift: true
