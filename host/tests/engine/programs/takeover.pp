# The same program as `takeover.yaml`. The test adds a `package` block for each provider.
config token string {
  secret = true
}

resource proxied "pulumi:providers:tls" {
  proxies = [{ fromEnv = false }]
}

resource key "tls:index/privateKey:PrivateKey" {
  algorithm  = "ECDSA"
  ecdsaCurve = "P256"
  options {
    provider = proxied
    protect  = true
  }
}

publicKey = invoke("tls:index/getPublicKey:getPublicKey", { privateKeyPem = key.privateKeyPem }, { provider = proxied })

resource created "time:index/static:Static" {
  options {
    retainOnDelete = true
  }
}

resource pet "random:index/pet:Pet" {
  length  = 3
  keepers = { created = created.rfc3339, plain = "text", json = toJSON({ url = "<é?a=1&b=2>", count = 2 }) }
  options {
    ignoreChanges           = [prefix]
    additionalSecretOutputs = [separator]
    customTimeouts          = { create = "5m" }
  }
}

resource report "local:index/file:File" {
  filename = "${pet.id}.txt"
  content  = "${token} ${publicKey.publicKeyFingerprintSha256}"
  options {
    parent              = pet
    dependsOn           = [created]
    deleteBeforeReplace = true
  }
}

output file {
  value = report.filename
}

output content {
  value = report.content
}
