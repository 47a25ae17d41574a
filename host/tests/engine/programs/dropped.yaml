configuration:
  code: { type: string, secret: true }
variables:
  the-place: north
  the-aisle:
    fn::invoke:
      function: shop:getAisle
      arguments: { name: north }
      options: { dependsOn: ["${item}"] }
      return: aisleId
resources:
  main-shop:
    type: pulumi:providers:shop
    defaultProvider: true
  second-shop:
    type: pulumi:providers:shop
  item:
    type: shop:Item
    name: 'the "item"'
    properties: { shelf: top, doorCode: "${code}" }
    options:
      retainOnDelete: true
      deleteBeforeReplace: true
      additionalSecretOutputs: [shelf]
      replaceOnChanges: [doorCode]
      aliases: ["urn:pulumi:dev::dropped::shop:index:Item::former"]
      customTimeouts: { create: 5m }
  other:
    type: shop:Item
    options: { provider: "${second-shop}", version: 1.0.0 }
  found:
    type: shop:Item
    get:
      id: in-${the-place}
