# Converted with no schema of these providers.
terraform {
  required_providers {
    tls  = { source = "hashicorp/tls" }
    dice = { source = "hashicorp/random" }
  }
  backend "local" { path = "${var.folder}/state.json" }
}

variable "folder" { default = "state" }

variable "names" {
  type    = set(string)
  default = ["a", "b"]
}

variable "plain" {}

provider "tls" {
  proxy { from_env = false }
}

provider "dice" {
  alias    = "each"
  for_each = var.names
}

resource "random_id" "id" {
  provider    = dice.each[each.key]
  for_each    = toset(["a"])
  byte_length = 2
  keepers     = { (var.plain) = "$${kept}" }
  lifecycle {
    ignore_changes = [prefix]
    postcondition {
      condition     = self.byte_length == 2
      error_message = "Too long."
    }
  }
}

ephemeral "random_password" "password" {
  provider = dice.each["b"]
  count    = 1
  length   = 8 + count.index
}

resource "tls_private_key" "key" { algorithm = "ED25519" }

resource "tls_cert_request" "request" {
  private_key_pem = tls_private_key.key.private_key_pem
  dynamic "subject" {
    for_each = random_id.id
    iterator = id
    content { common_name = "${id.key}-${id.value.hex}" }
  }
}

removed {
  from = random_pet.old
  lifecycle { destroy = true }
}

output "name" { value = tls_cert_request.request.subject[0].common_name }
