---
apiVersion: v2
name: traefik
description: Slipway's sample, with the shape of Traefik's chart. It can run the real proxy.
version: 41.3.0
appVersion: v3.7.11
