# The top of the file.
terraform {
  required_version = ">= 1.8"
  required_providers {
    # A provider under its own name.
    shapes-beta = { source = "acme/shapes-beta", version = "~> 1.0" }
    other       = { source = "acme/other", configuration_aliases = [other.given] }
  }
  cloud {
    organization = "acme"
    workspaces { tags = ["a"] }
  }
  provider_meta "shapes-beta" { module_name = "tour" }
  encryption {
    key_provider "pbkdf2" "mine" { passphrase = var.passphrase }
    key_provider "pbkdf2" "spare" { passphrase = var.passphrase }
    method "aes_gcm" "new" { keys = key_provider.pbkdf2.mine }
    method "unencrypted" "old" {}
    state {
      method   = method.aes_gcm.new
      enforced = true
      fallback { method = method.unencrypted.old }
    }
  }
}

provider "shapes-beta" {
  endpoint = var.passphrase
  retry { times = "3" }
}

provider "shapes-beta" { alias = "west" }

provider "other" {
  alias    = "each"
  for_each = var.sites
  region   = each.key
}

variable "passphrase" {
  type      = string
  sensitive = true
  nullable  = false
}

variable "sites" {
  description = "Where, as in $${here}."
  type = map(object({
    # A comment in a type.
    port  = optional(number, 8 * 10)
    hosts = set(string)
    type  = optional(string)
  }))
  default = { a = { hosts = ["x"] } }
  validation {
    condition     = length(var.sites) <= var.most
    error_message = "At most ${var.most}."
  }
}

variable "most" {
  type    = number
  default = 3.14
  validation {
    condition     = var.most > length(var.sites)
    error_message = "Too few."
  }
}

variable "former" { deprecated = "Use another." }

variable "anything" { type = any }

variable "empty" { type = tuple([]) }

# Above a resource.
resource "shapes_thing" "main" {
  provider = shapes-beta.west # Beside a meta-argument.
  # Above an argument.
  name     = 80
  type     = null
  anything = { a = [1, "b"] }
  tags     = [var.most, true]
  labels = {
    # Above an entry.
    "${terraform.workspace}-key" = "a"
  }
  settings = [{ key = "a" }, { key = "b", value = var.former }]
  owner    = { email = "a@example.com" }
  ranges {
    cidr = "10.0.0.0/8"
  }
  mount "root" { path = "/" }
  # Above a block.
  rule { port = 22 }
  dynamic "rule" {
    for_each = var.sites
    iterator = site
    content {
      port = site.value.port
      dynamic "var" {
        for_each = site.value.hosts
        iterator = host
        content { host = "${site.key}.${host.key}" }
      }
    }
  }
  rule { port = 23 }
  dynamic "marker" {
    for_each = var.most > 1 ? [1] : []
    content {}
  }
  dynamic "option" {
    for_each = var.former
    content { mode = option.value.mode }
  }
  policy {
    schedule { zone = "a" }
    # At the end of a block.
  }
  lifecycle {
    # Above an option.
    create_before_destroy = true
    prevent_destroy       = false
    ignore_changes        = [labels["a"], policy[0].note]
    replace_triggered_by  = [terraform_data.seed, shapes_thing.each["a"].name]
    postcondition {
      condition     = self.id != ""
      error_message = "No id."
    }
  }
}

resource "shapes_thing" "each" {
  provider   = shapes-beta
  for_each   = var.sites
  name       = each.value.type
  depends_on = [terraform_data.seed, module.first, var.most]
  provisioner "local-exec" {
    when    = destroy
    command = "echo ${self.name} ${each.key}"
  }
  connection { host = self.id }
}

resource "shapes_thing" "newer" {
  provider = shapes-beta
  name     = "newer"
  # Above what the schema lacks.
  colour = shapes_thing.main.shade
  dynamic "rule" {
    for_each = [1]
    content { weight = rule.value }
  }
  dynamic "option" {
    for_each = [2]
    content { mode = option.value }
  }
  lifecycle {
    prevent_destroy = true
    ignore_changes  = [id, policy[0].colour]
  }
}

resource "terraform_data" "seed" {
  input = 123456789012345678901234567890
  lifecycle { enabled = var.most > 0 }
}

resource "other_box" "box" {
  provider = other.each["a"]
  count    = 2
  lid { size = count.index }
  # Words of the engine, in a provider's own block.
  output { provider = var.most }
  dynamic "lid" {
    for_each = [1]
    content { size = lid.value }
  }
}

ephemeral "other_key" "key" { name = other_box.box[0].id }

module "first" {
  source    = "./first"
  other     = module.second[0].name
  providers = { shapes-beta = shapes-beta.west, other.inner = other.given }
}

module "second" {
  source  = "acme/second/shapes"
  version = "1.0.0"
  count   = 1
  other   = module.first.name
  nothing = null
  key     = ephemeral.other_key.key.text
}

check "gate" {
  data "shapes_net_gate" "gate" { provider = shapes-beta }
  assert {
    condition     = data.shapes_net_gate.gate.id != null
    error_message = "No gate."
  }
  # Above an assertion.
  assert {
    condition     = true
    error_message = "Never."
  }
}

import {
  for_each = toset(["a"])
  to       = shapes_thing.each[each.key]
  id       = each.value
}

moved {
  from = shapes_thing.old
  to   = shapes_thing.each["a"]
}

removed {
  from = shapes_thing.forgotten
  lifecycle { destroy = false }
}

removed {
  from = module.gone
  lifecycle { destroy = true }
}

output "zone" {
  description = "The zone."
  value       = shapes_thing.main.policy[0].schedule[0].zone
  depends_on  = [other_box.box]
}

output "names" { value = { for key, thing in shapes_thing.each : key => thing.name } }
# The end of the file.
