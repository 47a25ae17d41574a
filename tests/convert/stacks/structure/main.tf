variable "subjects" {
  type    = map(string)
  default = { "harbour.example.com" = "Harbour" }
}

# It is declared before what it refers to.
resource "tls_self_signed_cert" "gate" {
  provider              = tls.proxied
  private_key_pem       = tls_private_key.gate.private_key_pem
  validity_period_hours = 2400
  allowed_uses          = ["server_auth"]

  dynamic "subject" {
    for_each = var.subjects
    iterator = entry
    content {
      common_name  = entry.key
      organization = entry.value
    }
  }
}

resource "tls_private_key" "gate" {
  algorithm = "ED25519"
  lifecycle {
    prevent_destroy = true
    postcondition {
      condition     = self.algorithm == "ED25519"
      error_message = "The key is of another kind."
    }
  }
}

resource "tls_cert_request" "gate" {
  private_key_pem = tls_private_key.gate.private_key_pem
  subject {
    common_name = tls_self_signed_cert.gate.subject[0].common_name # The same name.
  }
}

data "tls_public_key" "gate" {
  private_key_pem = tls_private_key.gate.private_key_pem
  depends_on      = [tls_self_signed_cert.gate]
}

ephemeral "random_password" "once" {
  length = 12
}

resource "random_pet" "boat" {
  count  = 2
  prefix = "boat-${count.index}"
  length = 1
  lifecycle {
    create_before_destroy = true
    ignore_changes        = [separator, keepers["note"]]
    replace_triggered_by  = [time_static.opened]
    precondition {
      condition     = length(var.subjects) > 0
      error_message = "There is no subject."
    }
  }
}

resource "random_integer" "berth" {
  for_each = { small = 10, large = 20 }
  min      = 1
  max      = each.value
  keepers  = { size = each.key, boat = random_pet.boat[0].id }
}

resource "random_id" "tag" {
  for_each    = random_integer.berth
  byte_length = 2
  prefix      = "${each.key}-${each.value.result}-"
}

resource "random_string" "flag" {
  for_each = toset(["red", "green"])
  length   = length(each.value)
  lifecycle {
    ignore_changes = all
  }
}

resource "random_uuid" "never" {
  count = length(var.subjects) > 5 ? 1 : 0
}

resource "random_bytes" "disabled" {
  length = 4
  lifecycle {
    enabled = false
  }
}

resource "time_static" "opened" {}

resource "terraform_data" "bell" {
  triggers_replace = [provider::time::rfc3339_parse(time_static.opened.rfc3339).year]
  connection {
    host = "localhost"
  }
  provisioner "local-exec" {
    command     = "echo $RUNG"
    environment = { RUNG = self.id }
  }
  provisioner "local-exec" {
    when       = destroy
    on_failure = continue
    command    = "echo gone"
  }
}

module "label" {
  source = "./modules/label"
  words  = random_pet.boat[*].id
  style  = { upper = true }
}

module "labels" {
  source     = "./modules/label"
  for_each   = toset(["a", "b"])
  words      = [each.key, module.label.text]
  providers  = { tls = tls.proxied }
  depends_on = [random_id.tag]
}

import {
  to = random_integer.dice
  id = "4,1,6"
}

resource "random_integer" "dice" {
  min = 1
  max = 6
}

moved {
  from = random_pet.ship
  to   = random_pet.boat
}

removed {
  from = random_pet.wreck
  lifecycle {
    destroy = false
  }
}

data "terraform_remote_state" "town" {
  backend  = "local"
  config   = { path = "town.json" }
  defaults = { mayor = "nobody" }
}

check "key" {
  assert {
    condition     = data.tls_public_key.gate.algorithm == "ED25519"
    error_message = "The public key is of another kind."
  }
}

output "labels" {
  value      = { for key, label in module.labels : key => label.text }
  depends_on = [terraform_data.bell]
  precondition {
    condition     = module.label.text != ""
    error_message = "The label is empty."
  }
}

output "rest" {
  value = [random_id.tag["large"].hex, values(random_string.flag)[*].result, one(random_uuid.never[*].id), data.terraform_remote_state.town.outputs.name]
}
