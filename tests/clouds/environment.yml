# What `make test-clouds` puts into .tools/clouds/: the real providers, and moto, which imitates AWS.
name: slipway-clouds
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - terraform-provider-aws=6.46
  - terraform-provider-azurerm=4.74
  - pip:
      - moto[server]>=5.1,<6
