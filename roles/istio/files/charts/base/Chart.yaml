---
apiVersion: v2
name: base
description: Slipway's sample, with the shape of Istio's base chart.
version: 1.30.3
appVersion: 1.30.3
