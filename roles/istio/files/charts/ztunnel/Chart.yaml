---
apiVersion: v2
name: ztunnel
description: Slipway's sample, with the shape of Istio's ztunnel chart.
version: 1.30.3
appVersion: 1.30.3
