name: untyped
runtime: yaml
config:
  shop:region: { value: north }
  shop:unread: { value: 3 }
  settings: {}
variables:
  texts: { shelf: low }
  mixed: { shelf: middle, slow: false }
resources:
  configured: { type: shop:Item, properties: "${settings}" }
  from-texts: { type: shop:Item, properties: "${texts}" }
  from-mixed: { type: shop:Item, properties: "${mixed}" }
outputs:
  region: ${shop:region}
