terraform {
  required_providers {
    random = { source = "hashicorp/random", configuration_aliases = [random.names] }
  }
}

variable "name" {
  description = "What the site is called."
  type        = string
  validation {
    condition     = length(var.name) > 1
    error_message = "A name has two letters or more."
  }
}

variable "pages" {
  description = "The pages to publish."
  type = list(object({
    # Where the page is served.
    path   = string
    weight = optional(number, 10)
    cache  = optional(object({ seconds = optional(number, 60), vary = optional(set(string)) }), {})
  }))
}

variable "theme" {
  type    = string
  default = "plain"
}

variable "redirects" {
  type    = map(list(object({ to = string })))
  default = {}
}

variable "size" {
  type    = tuple([number, string])
  default = [1, "GB"]
}

variable "extra" {
  default = null
}

variable "token" {
  type      = string
  sensitive = true
  default   = "hunter2"
}

variable "type" {
  type       = bool
  default    = false
  deprecated = "Use theme."
}

locals {
  header = "Bearer ${var.token}"
}

resource "random_pet" "site" {
  provider = random.names
  prefix   = var.name
}

output "name" {
  description = "The name, made unique."
  value       = random_pet.site.id
}

output "header" {
  value = local.header
}

output "token_length" {
  value = nonsensitive(length(var.token))
}
