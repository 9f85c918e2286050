---
# As it stands, this starts three sandboxes. For your clusters, set slipway_context or provision_path here instead.
provision_with: sandbox

bootstrap_addons: [traefik]

shop_image: registry.example.org/shop:1.4.2
bootstrap_webapps:
  - name: shop
    namespace: shop
    image: "{{ shop_image }}"
    port: 8080
    host: shop.{{ inventory_hostname }}.example.org
    replicas: "{{ 3 if 'production' in group_names else 1 }}"

slipway_verify: verify.yml
