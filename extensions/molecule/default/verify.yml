---
- name: Require health, and no drift
  ansible.builtin.import_playbook: ../../../playbooks/status.yml

- name: Ask kubectl for a second opinion
  hosts: localhost
  gather_facts: false
  vars:
    found: "{{ (objects.stdout | from_json)['items'] }}"
    workloads: "{{ found | selectattr('kind', 'eq', 'Deployment') }}"
    windows_pods: "{{ found | selectattr('kind', 'eq', 'Pod') | selectattr('spec.nodeName', 'eq', 'windows-1') }}"
  tasks:
    - name: Read the objects
      ansible.builtin.command:
        argv:
          - kubectl
          - --kubeconfig={{ slipway_dir }}/localhost/kubeconfig
          - --cache-dir={{ slipway_dir }}/kubectl
          - get
          - nodes,pods,deployments,services,ipaddresspools,clusterservicebrokers
          - --all-namespaces
          - --output=json
      changed_when: false
      register: objects

    - name: Only a DaemonSet's pod runs on the tainted Windows node
      ansible.builtin.assert:
        that:
          - >-
            (found | selectattr('metadata.name', 'eq', 'windows-1') | first).spec.taints
            == [{'key': 'os', 'value': 'windows', 'effect': 'NoSchedule'}]
          - windows_pods | map(attribute='metadata.ownerReferences.0.kind') | list == ['DaemonSet']

    - name: Every add-on is available, and Traefik has an address
      ansible.builtin.assert:
        that:
          - >-
            workloads | map(attribute='metadata.namespace') | unique | sort
            == ['catalog', 'istio-ingress', 'istio-system', 'metallb-system', 'osba', 'traefik']
          - workloads | rejectattr('status.availableReplicas', 'defined') | list == []
          - found | selectattr('kind', 'in', ['IPAddressPool', 'ClusterServiceBroker']) | length == 2
          - >-
            (found | selectattr('kind', 'eq', 'Service') | selectattr('metadata.name', 'eq', 'traefik') | first)
            .status.loadBalancer.ingress[0].ip is defined
