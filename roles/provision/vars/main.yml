---
_provision_results:
  existing: {}
  sandbox: "{{ __sandbox_result | combine({'revived': __sandbox_revived.changed | default(false)}) }}"
_provision_result: "{{ _provision_results[__provision_target.provisioner] | default(__provision_result) }}"
