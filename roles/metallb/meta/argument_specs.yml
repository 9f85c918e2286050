---
argument_specs:
  main:
    short_description: Install MetalLB with its address pools
    description: Declares the add-ons C(metallb-controller) and C(metallb-pools).
    author: The Slipway maintainers (@slipway)
    examples: |
      - name: Give load balancers addresses of the local network
        hosts: localhost
        gather_facts: false
        vars:
          slipway_context: dev
          metallb_pools:
            - name: lan
              addresses: [192.0.2.240-192.0.2.250]
        roles:
          - slipway.cluster.metallb
    options:
      metallb_state:
        description: Whether MetalLB is installed or removed. Its namespace and CRDs always stay.
        type: str
        choices: [present, absent]
        default: present
      metallb_namespace:
        description: The namespace, which is created if it is missing.
        type: str
        default: metallb-system
      metallb_release_name:
        description: The Helm release name, from which the chart makes its objects' names.
        type: str
        default: metallb
      metallb_version:
        description: The chart's version. Unset, a first install gets 0.16.1 and an installed one keeps what it has.
        type: str
      metallb_backend:
        description: What speaks BGP. V(native) is enough for L2 and plain IPv4 BGP; V(frr) is deprecated upstream.
        type: str
        choices: [native, frr-k8s, frr]
        default: native
      metallb_pools:
        description: The address pools. Required, except on the sandbox, which has an example. It may be empty.
        type: list
        elements: dict
        options:
          name:
            description: The pool's name.
            type: str
            required: true
          addresses:
            description: CIDRs, or ranges written as C(first-last), in IPv4 or IPv6.
            type: list
            elements: str
            required: true
          auto_assign:
            description: Set it to false to serve only Services that ask for this pool.
            type: bool
          avoid_buggy_ips:
            description: Leave out addresses that end in .0 or .255.
            type: bool
          advertise:
            description: How the addresses are announced. An empty list announces nothing.
            type: list
            elements: str
            choices: [l2, bgp]
            default: [l2]
          advertisement_name:
            description: The name of its advertisements, if it is not to be the pool's.
            type: str
          l2:
            description: More of the L2Advertisement's spec, such as C(interfaces) or C(nodeSelectors).
            type: dict
            default: {}
          bgp:
            description: More of the BGPAdvertisement's spec, such as C(communities), C(localPref) or C(peers).
            type: dict
            default: {}
          spec:
            description: More of the IPAddressPool's spec, such as C(serviceAllocation).
            type: dict
            default: {}
      metallb_peers:
        description: The BGP routers.
        type: list
        elements: dict
        default: []
        options:
          name:
            description: The peer's name.
            type: str
            required: true
          address:
            description: The router's IP address.
            type: str
            required: true
          asn:
            description: The router's AS number.
            type: int
            required: true
          my_asn:
            description: The cluster's AS number.
            type: int
            required: true
          port:
            description: The router's port.
            type: int
            default: 179
          password:
            description: The session's TCP MD5 password, which is stored in a Secret.
            type: str
            no_log: true
          password_secret:
            description: The name of a basic-auth Secret of your own that holds the password.
            type: str
          spec:
            description: More of the BGPPeer's spec, such as C(bfdProfile), C(ebgpMultiHop) or C(nodeSelectors).
            type: dict
            default: {}
      metallb_manifests:
        description: Other objects to apply with the pools, such as a BFDProfile or a Community.
        type: list
        elements: dict
        default: []
      metallb_strict_arp:
        description:
          - What to do when a pool is announced by L2 and kube-proxy runs in IPVS mode without C(strictARP).
          - V(check) refuses the run. V(set) switches C(strictARP) on and restarts kube-proxy.
        type: str
        choices: [check, set, ignore]
        default: check
      metallb_values:
        description: Any values of the chart. They win over the role's.
        type: dict
        default: {}
