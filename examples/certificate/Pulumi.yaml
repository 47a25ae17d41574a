name: certificate
description: A self-signed certificate and its key as local files, with no cloud account
runtime: rust
packages:
  local:
    source: terraform-provider
    version: 1.0.0
    parameters: [hashicorp/local]
  random:
    source: terraform-provider
    version: 1.0.0
    parameters: [hashicorp/random]
  tls:
    source: terraform-provider
    version: 1.0.0
    parameters: [hashicorp/tls]
