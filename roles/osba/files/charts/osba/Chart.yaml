---
apiVersion: v2
name: osba
description: Open Service Broker for Azure with a persistent Redis, registered with Service Catalog.
version: 1.0.0
appVersion: v1.8.4
