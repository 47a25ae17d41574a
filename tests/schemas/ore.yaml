# The package that `foundry.yaml` refers to. It only writes a Permit and only reads an Assay.
name: ore
version: 2.0.0
types:
  ore:pit:Permit:
    type: object
    properties:
      holder: { type: string }
      code: { type: string, secret: true }
    required: [holder]
  ore:pit:Assay:
    type: object
    properties:
      purity: { type: number }
      metal: { $ref: "#/types/ore:pit:Metal" }
    required: [purity]
  ore:pit:Metal:
    type: string
    enum: [{ value: iron }, { value: tin }]
resources:
  ore:pit:Mine:
    inputProperties:
      permit: { $ref: "#/types/ore:pit:Permit" }
    properties:
      assay: { $ref: "#/types/ore:pit:Assay" }
    required: [assay]
