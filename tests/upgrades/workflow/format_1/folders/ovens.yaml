apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: ovens.example.com
  scope: Namespaced
  names: { kind: Oven, plural: ovens }
  versions:
    - { name: v1, served: true, schema: { openAPIV3Schema: { type: object } } }
