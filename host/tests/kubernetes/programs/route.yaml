  # YAML takes only the types in the provider's schema, so a custom resource has to be the child of a group.
  routes:
    type: kubernetes:yaml/v2:ConfigGroup
    properties:
      objs:
        - apiVersion: gateway.networking.k8s.io/v1
          kind: HTTPRoute
          metadata:
            name: web
            namespace: ${shop.metadata.name}
            labels: ${labels}
          spec:
            parentRefs: [{ name: public, namespace: default }]
            rules:
              - backendRefs: [{ name: "${service.metadata.name}", port: 80 }]
    options: { version: 4.24.0 }
