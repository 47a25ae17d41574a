# Invented definitions, with every form that a schema can take, among other objects.
apiVersion: v1
kind: ConfigMap
metadata: { name: not-a-definition }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: trees.orchard.example.com }
spec:
  group: orchard.example.com
  names: { kind: Tree, plural: trees }
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: false
      storage: false
      schema: { openAPIV3Schema: { type: object } }
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: Use v1.
      subresources: { status: {} }
      schema: &tree
        openAPIV3Schema:
          description: A tree that the operator plants and waters.
          type: object
          required: [spec]
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              description: How the tree is to grow.
              type: object
              required: [fruit, height]
              properties:
                fruit: { type: string, enum: [Apple, pear, crab-apple, ""], description: What it bears. }
                height: { type: integer, default: 3, maximum: 80, description: In metres. }
                rows: { type: integer, enum: [1, 2] }
                shade: { type: number }
                type: { type: string, nullable: true, enum: [dwarf, null] }
                fenced: { type: boolean }
                combination: { type: string, format: password }
                water:
                  description: Litres a day, or a percentage of the well.
                  x-kubernetes-int-or-string: true
                  anyOf: [{ type: integer }, { type: string }]
                quotas:
                  type: object
                  additionalProperties: { x-kubernetes-int-or-string: true }
                pickers: { type: array, items: &worker {
                  type: object,
                  required: [name],
                  properties: {
                    name: { type: string, description: Who does the work. },
                    shift: { type: string, enum: [Early, Late], default: Early },
                    tools: { type: array, items: { type: object, properties: { size: { type: integer } } } } } } }
                pruner: *worker
                crews: { type: object, additionalProperties: { type: array, items: *worker } }
                owner:
                  type: object
                  properties: { name: { type: string }, company: { type: string } }
                  oneOf: [{ required: [name] }, { required: [company] }]
                wild: { type: object }
                notes: { type: object, x-kubernetes-preserve-unknown-fields: true }
                anything: { x-kubernetes-preserve-unknown-fields: true }
                manifest: { type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true }
                scarecrow:
                  type: object
                  x-kubernetes-embedded-resource: true
                  properties: { hat: { type: boolean } }
            status:
              type: object
              properties:
                ripe: { type: boolean }
                harvests:
                  type: array
                  items: { type: object, required: [kilos], properties: { kilos: { type: number } } }
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema: *tree
