# Names that Rust, the runtime or the crate itself has a use for.
kind: CustomResourceDefinitionList
items:
  - spec:
      group: types.example.com
      names: { kind: String }
      versions: &versions
        - name: v1
          served: true
          schema:
            openAPIV3Schema:
              type: object
              required: [id, urn]
              properties:
                id: &object
                  type: object
                  required: [self]
                  properties:
                    self: { type: integer, enum: [-1, 1] }
                    $ref: { type: string, enum: ["=", "!=", "=~", "!~", Unrecognized, a, A, a], pattern: "^`[a](b)$" }
                    map: { type: array, items: { type: array, items: { x-kubernetes-int-or-string: true } } }
                urn: *object
                args: *object
                fields: *object
                id.self: *object
                idFields: *object
                secret: { type: object, properties: { key: { type: string, format: password } } }
                sameSecret: { type: object, properties: { key: { type: string, format: password } } }
  - spec: { group: types.example.com, names: { kind: StringId }, versions: *versions }
  - spec: { group: config.example.com, names: { kind: Provider }, versions: *versions }
  - spec: { group: 3d.example.com, names: { kind: S }, versions: *versions }
