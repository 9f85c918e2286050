---
sandbox_state: present
sandbox_expected_plan: ""
sandbox_rehearse_addons: []
sandbox_rehearse_taints: []
sandbox_rehearse_timeout: 120
