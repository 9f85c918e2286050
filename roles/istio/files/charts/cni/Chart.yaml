---
apiVersion: v2
name: cni
description: Slipway's sample, with the shape of Istio's cni chart.
version: 1.30.3
appVersion: 1.30.3
