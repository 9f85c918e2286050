# The oldest of everything that Slipway supports. Programs that are not listed come from .tools/bin.
name: slipway-oldest
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - kubernetes-helm=3.19
  - kubernetes-server=1.30
  - pip:
      - ansible-core>=2.19,<2.20
      - kubernetes>=33,<34
      - jsonschema>=4.18,<4.19
      - bcrypt>=4,<4.1
      - PySocks>=1.7
      - cryptography>=42,<43
      - hypothesis>=6,<7
      - molecule
      - pytest>=8
      - pytest-xdist>=3,<4
