---
apiVersion: v2
name: gateway
description: Slipway's sample, with the shape of Istio's gateway chart.
version: 1.30.3
appVersion: 1.30.3
