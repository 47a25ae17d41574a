name: harbour
version: 1.0.0
types:
  harbour:dock:Crane:
    type: object
    properties:
      reach: { type: integer }
      operator: { type: string }
      hooks: { type: array, items: { $ref: "#/types/harbour:dock:Hook" } }
    required: [reach]
  harbour:dock:Hook:
    type: object
    properties:
      load: { type: number }
  harbour:dock:Tide:
    type: string
    enum: [{ value: high }, { value: low }]
resources:
  harbour:dock:Quay:
    inputProperties: &quay
      length: { type: integer }
      label: { type: string }
      script: { type: string }
      lit: { type: boolean }
      tide: { $ref: "#/types/harbour:dock:Tide" }
      crane: { $ref: "#/types/harbour:dock:Crane" }
      spares: { type: array, items: { $ref: "#/types/harbour:dock:Crane" } }
      ships: { type: array, items: { type: string } }
      tags: { type: object, additionalProperties: { type: string } }
      oldName: { type: string, deprecationMessage: Use label. }
    requiredInputs: [length]
    properties: *quay
    required: [length]
  harbour:fleet:Tug:
    inputProperties: &tug
      home: { type: string }
      key: { type: string, secret: true }
      crane: { $ref: "#/types/harbour:dock:Crane" }
    requiredInputs: [home, key, crane]
    properties: *tug
  harbour:fleet:Buoy:
    inputProperties:
      tide: { oneOf: [{ type: string }, { $ref: "#/types/harbour:dock:Tide" }] }
    requiredInputs: [tide]
functions:
  harbour:dock:getDepth:
    inputs:
      properties: { quay: { type: string } }
      required: [quay]
    outputs:
      properties: { quay: { type: string }, metres: { type: number } }
      required: [quay, metres]
