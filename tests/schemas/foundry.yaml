# One of each thing that a Pulumi schema can hold.
name: foundry
version: 1.2.3
description: Melts and casts metal.
pluginDownloadURL: https://example.com/foundry
config:
  variables:
    site: { type: string, description: Where the foundry stands., default: harbour }
    shifts: { type: integer }
    token: { type: string, secret: true }
  defaults: [shifts]
provider:
  inputProperties:
    site: { type: string }
    shifts: { type: integer }
types:
  foundry:melt:Lining:
    type: object
    description: What protects a furnace's wall.
    properties:
      material: { type: string, description: What it is made of. }
      thicknessMm: { type: integer, default: 40, replaceOnChanges: true }
      recipe: { type: string, secret: true }
      beneath: { $ref: "#/types/foundry:melt:Lining" }
    required: [material]
  foundry:melt:Fuel:
    type: string
    enum:
      - { value: coke, description: Baked coal. }
      - { value: char-coal, name: Charcoal, deprecationMessage: The forest is gone. }
  foundry:melt:Reading:
    type: object
    properties:
      celsius: { type: number }
    required: [celsius]
  foundry:cast:Sand:
    type: object
    properties:
      grain: { type: integer }
  foundry:cast:Die:
    type: object
    properties:
      method: { type: string }
      tonnes: { type: number }
    required: [method]
  foundry:index:Sketch:
    type: object
    isOverlay: true
resources:
  foundry:melt:Furnace:
    description: Melts ore.
    aliases: [{ type: "foundry:index:Smelter" }]
    inputProperties:
      fuel: { $ref: "#/types/foundry:melt:Fuel", willReplaceOnChanges: true }
      lining: { $ref: "#/types/foundry:melt:Lining" }
      spareLinings: { type: array, items: { $ref: "#/types/foundry:melt:Lining" } }
      labels: { type: object, additionalProperties: { type: string } }
      bellows: { type: boolean, deprecationMessage: Use a fan. }
      mine: { $ref: "/ore/v2.0.0/schema.json#/resources/ore:pit:Mine" }
      assay: { $ref: "/ore/v2.0.0/schema.json#/types/ore:pit:Assay" }
    requiredInputs: [fuel, lining]
    properties:
      fuel: { $ref: "#/types/foundry:melt:Fuel" }
      lining: { $ref: "#/types/foundry:melt:Lining" }
      reading: { $ref: "#/types/foundry:melt:Reading" }
      permit: { $ref: "/ore/v2.0.0/schema.json#/types/ore:pit:Permit" }
    required: [fuel, lining]
    stateInputs:
      properties:
        fuel: { $ref: "#/types/foundry:melt:Fuel" }
  foundry:cast:Line:
    isComponent: true
    inputProperties:
      furnace: { $ref: "#/resources/foundry:melt:Furnace" }
      stations: { type: integer, plain: true }
      pattern: { $ref: "pulumi.json#/Asset" }
      notes: { $ref: "pulumi.json#/Any" }
      mould:
        oneOf: [{ $ref: "#/types/foundry:cast:Sand" }, { $ref: "#/types/foundry:cast:Die" }]
        discriminator:
          propertyName: method
          mapping: { sand: "#/types/foundry:cast:Sand", die: "#/types/foundry:cast:Die" }
    properties:
      furnace: { $ref: "#/resources/foundry:melt:Furnace" }
    required: [furnace]
    methods:
      pour: foundry:cast:Line/pour
functions:
  foundry:cast:Line/pour:
    inputs:
      properties:
        __self__: { $ref: "#/resources/foundry:cast:Line" }
        kilos: { type: number }
      required: [__self__, kilos]
    outputs:
      properties:
        ingots: { type: integer }
      required: [ingots]
  foundry:melt:getFurnace:
    description: Looks up a furnace.
    inputs:
      properties:
        name: { type: string }
      required: [name]
    outputs:
      properties:
        reading: { $ref: "#/types/foundry:melt:Reading" }
      required: [reading]
  foundry:index:meltingPoint:
    inputs:
      properties:
        metal: { type: string }
        bar: { type: number }
      required: [metal]
    multiArgumentInputs: [metal, bar]
    outputs: { type: number }
