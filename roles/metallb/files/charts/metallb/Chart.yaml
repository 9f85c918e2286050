---
apiVersion: v2
name: metallb
description: Slipway's sample, with the shape of MetalLB's chart. It balances nothing.
version: 0.16.1
appVersion: v0.16.1
