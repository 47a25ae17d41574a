name: gcp-network
description: A private network on Google Cloud, with a subnet in each configured region
runtime: rust
config:
  regions:
    description: The regions, each with the address range of its subnet
    default:
      - { name: europe-west1, range: 10.0.0.0/20 }
