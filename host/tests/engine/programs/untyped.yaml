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
  configured: { type: shop:Item, properties: "${settings}", options: { version: 1.0.0 } }
  from-texts: { type: shop:Item, properties: "${texts}", options: { version: 1.0.0 } }
  from-mixed: { type: shop:Item, properties: "${mixed}", options: { version: 1.0.0 } }
outputs:
  region: ${shop:region}
