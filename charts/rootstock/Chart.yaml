apiVersion: v2
name: rootstock
description: OpenStack infrastructure for Gardener's Infrastructure resources and for Cluster API, and StarlingX hosts
type: application
version: 0.1.0
appVersion: 0.1.0
