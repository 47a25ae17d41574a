config:
  token:
    type: string
    secret: true
variables:
  publicKey:
    fn::invoke:
      function: tls:getPublicKey
      arguments:
        privateKeyPem: ${key.privateKeyPem}
      options:
        provider: ${proxied}
resources:
  proxied:
    type: pulumi:providers:tls
    properties:
      proxies:
        - fromEnv: false
  key:
    type: tls:PrivateKey
    properties:
      algorithm: ECDSA
      ecdsaCurve: P256
    options:
      provider: ${proxied}
      protect: true
  created:
    type: time:Static
    options:
      retainOnDelete: true
  pet:
    type: random:Pet
    properties:
      length: 3
      keepers:
        created: ${created.rfc3339}
        plain: text
        json:
          fn::toJSON:
            url: "<é?a=1&b=2>"
            count: 2
    options:
      ignoreChanges: [prefix]
      additionalSecretOutputs: [separator]
      customTimeouts:
        create: 5m
  report:
    type: local:File
    properties:
      filename: ${pet.id}.txt
      content: ${token} ${publicKey.publicKeyFingerprintSha256}
    options:
      parent: ${pet}
      dependsOn:
        - ${created}
      deleteBeforeReplace: true
outputs:
  file: ${report.filename}
  content: ${report.content}
