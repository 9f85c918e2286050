---
namespace: slipway
name: cluster
version: 0.1.0
readme: README.md
authors:
  - The Slipway maintainers
description: Take a Kubernetes cluster from nothing to ready with Terraform, MetalLB, Istio, Traefik and OSBA, in one idempotent run.
license:
  - GPL-3.0-or-later
tags:
  - cloud
  - infrastructure
  - kubernetes
  - terraform
  - helm
  - istio
repository: https://example.org/slipway/cluster
build_ignore:
  - .*
  - "*/.terraform"
  - "*/.terraform.lock.hcl"
  - "*/.slipway"
  - "*.tfstate*"
  - Makefile
  - benchmarks
  - bootstrap.yml
  - collections
  - dist
  - environment.yml
  - extensions
  - mk
  - playbooks/collections
  - pyproject.toml
  - tests/conftest.py
  - tests/clouds
  - tests/disk
  - tests/examples
  - tests/hardening
  - tests/integration
  - tests/lifecycle
  - tests/node
  - tests/oldest
  - tests/package
  - tests/support
  - tests/unit
  - tests/upstream
