---
apiVersion: v2
name: catalog
description: Slipway's sample, with the shape of Service Catalog's chart. It talks to no broker.
version: 0.5.3
appVersion: 0.5.3
