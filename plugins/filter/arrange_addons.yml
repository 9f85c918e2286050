---
DOCUMENTATION:
  name: arrange_addons
  short_description: Order the add-ons of several roles
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Makes load balancers follow MetalLB's pools, web applications follow what routes to them,
      and add-ons in an enrolled namespace follow the mesh, where those are in the list.
    - Replaces a role's name in C(needs) with its add-ons, and gives each add-on C(slipway_image_registry).
  extends_documentation_fragment: slipway.cluster.role_filter.settings
  positional: settings
  options:
    _input:
      description: All add-ons of the run.
      type: list
      elements: dict
      required: true

EXAMPLES: |
  - name: Make Traefik wait for the pool that gives it its address
    ansible.builtin.set_fact:
      addons: "{{ (metallb + traefik) | slipway.cluster.arrange_addons(settings) }}"
    vars:
      settings: "{{ lookup('slipway.cluster.settings') }}"
      pools:
        - name: lan
          addresses: [192.0.2.0/28]
      metallb: "{{ {'metallb_pools': pools} | slipway.cluster.metallb_addons(settings) }}"
      traefik: "{{ {} | slipway.cluster.traefik_addons(settings) }}"

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict
