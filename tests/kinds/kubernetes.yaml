# An invented stand-in for the schema of Pulumi's Kubernetes package, with the little that these tests need of it.
name: kubernetes
version: 4.24.0
language:
  nodejs:
    moduleToPackage: { apiextensions.k8s.io: apiextensions, helm.sh/v4: helm/v4 }
types:
  kubernetes:meta/v1:ObjectMeta:
    type: object
    properties:
      name: { type: string }
      namespace: { type: string }
      labels: { type: object, additionalProperties: { type: string } }
resources:
  kubernetes:helm.sh/v3:Chart: { isOverlay: true, isComponent: true }
  kubernetes:helm.sh/v4:Chart: { isComponent: true }
  kubernetes:apiextensions.k8s.io:CustomResource: &untyped
    isOverlay: true
    properties: &properties
      apiVersion: { type: string }
      kind: { type: string }
      metadata: { $ref: "#/types/kubernetes:meta/v1:ObjectMeta" }
    inputProperties: *properties
  kubernetes:apiextensions.k8s.io:CustomResourcePatch: *untyped
