# Everything that `make tools` puts into .tools/.
# Lines marked "sandbox" exist for Linux on x86-64 only; the Makefile leaves them out elsewhere.
name: slipway
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - kubernetes-helm=4.2
  - kubernetes-client=1.34
  - opentofu=1.11
  - etcd=3.4  # sandbox
  - kubernetes-server=1.34  # sandbox
  - terraform=1.15  # sandbox
  - terragrunt=1.0  # sandbox
  - pip:
      - ansible-core>=2.22,<2.23
      - kubernetes>=37,<38
      - jsonschema>=4.18,<5
      - bcrypt>=4
      - PySocks>=1.7
      - cryptography>=42,<51  # 51 makes ansible-core warn about DSA at every start
      # Tests and linters. Those whose next release could fail unchanged code are pinned closely.
      - ansible-builder>=3.1,<4
      - ansible-lint~=26.11.0
      - ansible-runner>=2.4,<3
      - hypothesis~=6.177.3
      - molecule>=26,<27
      - mypy~=2.5.0
      - pytest>=9,<10
      - pytest-xdist>=3,<4
      - ruff~=0.17.8
      - types-jsonschema
      - types-PyYAML
