apiVersion: v2
name: settings
description: The account that the shop runs as, and its settings
version: 1.0.0
