---
apiVersion: v2
name: istiod
description: Slipway's sample, with the shape of Istio's istiod chart. It injects nothing.
version: 1.30.3
appVersion: 1.30.3
