---
argument_specs:
  main:
    short_description: Deploy web applications
    description: Declares one add-on for each application, under the application's name.
    author: The Slipway maintainers (@slipway)
    examples: |
      - name: Deploy a blog behind the cluster's ingress controller
        hosts: localhost
        gather_facts: false
        vars:
          slipway_context: dev
          webapp_apps:
            - name: blog
              image: registry.example.org/blog:2.1.0
              host: blog.example.org
              secret_env:
                DATABASE_PASSWORD: "{{ blog_password }}"
        roles:
          - slipway.cluster.webapp
    options:
      webapp_apps:
        description: The applications. The bootstrap role takes the same items as C(bootstrap_webapps).
        type: list
        elements: dict
        default: []
        options:
          name:
            description: The name of the add-on and of its objects.
            type: str
            required: true
          state:
            description: Whether it is deployed or removed. V(absent) needs only the name.
            type: str
            choices: [present, absent]
            default: present
          image:
            description: The image.
            type: str
          port:
            description: The port on which the container listens. The Service's port is always 80.
            type: int
            default: 8080
          host:
            description: The host name to route to it. Without one it is reachable only inside the cluster.
            type: str
          path:
            description: The path prefix to route to it.
            type: str
            default: /
          namespace:
            description: The namespace, which is created if it is missing. Unset, it is the application's name.
            type: str
          replicas:
            description: The number of pods. More than one also brings a PodDisruptionBudget.
            type: int
            default: 2
          route:
            description: An Ingress, Traefik's IngressRoute, or Istio's Gateway and VirtualService.
            type: str
            choices: [ingress, traefik, istio]
            default: ingress
          ingress_class:
            description: The Ingress's class, if it is not to be the cluster's default.
            type: str
          gateway_selector:
            description: The labels of the Istio gateway's pods.
            type: dict
            default: {istio: ingress}
          route_annotations:
            description: Annotations for the route's objects.
            type: dict
            default: {}
          tls_secret:
            description: The host's TLS Secret. Istio looks for it in its gateway's namespace.
            type: str
          canary:
            description: Another application of the same namespace that gets a share of the requests.
            type: dict
            options:
              name:
                description: Its name.
                type: str
                required: true
              weight:
                description: Its share, in percent.
                type: int
                required: true
          health_path:
            description: The path that the probes request. Unset, they only open a connection.
            type: str
          command:
            description: The container's command.
            type: list
            elements: str
          args:
            description: The container's arguments.
            type: list
            elements: str
          env:
            description: Environment variables, by name.
            type: dict
            default: {}
          secret_env:
            description: Environment variables that are stored in a Secret. A change restarts the pods.
            type: dict
            default: {}
            no_log: true
          resources:
            description: The container's resources. Unset, it asks for 50m and 64Mi and may use 512Mi.
            type: dict
          run_as_user:
            description: The user and group id.
            type: int
            default: 65532
          read_only:
            description: Whether all but C(/tmp) is read-only.
            type: bool
            default: true
          needs:
            description: Add-ons or roles that must be ready first. What routes to it need not be listed.
            type: list
            elements: str
            default: []
          pod_annotations:
            description: Annotations for the pods.
            type: dict
            default: {}
          container:
            description: More of the container's fields. They win over the role's.
            type: dict
            default: {}
          pod:
            description: More of the pod's spec. It wins over the role's.
            type: dict
            default: {}
