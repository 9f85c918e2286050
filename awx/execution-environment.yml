---
# ansible-builder build --file awx/execution-environment.yml --tag registry.example.org/slipway-ee:0.1
# The collection is not in the image: AWX brings it with the project.
version: 3

images:
  base_image:
    name: quay.io/fedora/fedora:43

dependencies:
  python_interpreter:
    package_system: python3
    python_path: /usr/bin/python3
  ansible_core:
    package_pip: ansible-core>=2.22,<2.23
  ansible_runner:
    package_pip: ansible-runner>=2.4,<3
  python: ../requirements.txt
  system:
    - git-core
    - openssh-clients

additional_build_steps:
  append_final:
    - COPY --from=docker.io/mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/micromamba
    # For slipway_rehearse, add etcd=3.4 and kubernetes-server=1.34. For HashiCorp's Terraform, add terraform=1.15.
    - >-
      RUN micromamba create --yes --quiet --prefix /opt/slipway --channel conda-forge --override-channels
      kubernetes-helm=4.2 kubernetes-client=1.34 opentofu=1.11 terragrunt=1.0
    - RUN micromamba clean --all --yes
    - ENV PATH="$PATH:/opt/slipway/bin"
