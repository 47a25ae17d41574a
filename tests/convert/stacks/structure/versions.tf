terraform {
  required_version = ">= 1.8"
  required_providers {
    random = { source = "hashicorp/random", version = "~> 3.9" }
    time   = { source = "hashicorp/time" }
    tls    = { source = "hashicorp/tls", version = "4.3.0" }
  }
  backend "local" {
    path = "states/harbour.tfstate"
  }
  encryption {
    key_provider "pbkdf2" "phrase" {
      passphrase = "only for this one test"
      iterations = 200000
    }
    method "aes_gcm" "usual" {
      keys = key_provider.pbkdf2.phrase
    }
    state {
      method = method.aes_gcm.usual
    }
  }
}

provider "tls" {}

# A second configuration.
provider "tls" {
  alias = "proxied"
  proxy {
    from_env = false
  }
}
