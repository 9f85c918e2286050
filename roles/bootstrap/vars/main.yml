---
# These can hold secrets, so they are worked out where they are used and never registered.
bootstrap_declared: "{{ lookup('slipway.cluster.declared', 'addons') }}"
bootstrap_declared_taints: "{{ lookup('slipway.cluster.declared', 'taints') }}"
_bootstrap_connection: "{{ lookup('slipway.cluster.settings').connection }}"
_bootstrap_options: "{{ __bootstrap.options | combine(_bootstrap_connection) }}"
_bootstrap_retaint: "{{ not __bootstrap.check and __bootstrap_taints.results | slipway.cluster.changed_nodes != [] }}"
_bootstrap_taint_options: "{{ __bootstrap_taint | combine(_bootstrap_connection, {'timeout': __bootstrap.options.timeout}) }}"
