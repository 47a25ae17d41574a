terraform {
  required_providers {
    tls = { source = "hashicorp/tls" }
  }
}

variable "words" {
  type = list(string)
}

variable "style" {
  type    = object({ upper = optional(bool, false), joint = optional(string, "-") })
  default = {}
}

resource "terraform_data" "text" {
  input = [join(var.style.joint, var.words), path.module]
}

output "text" {
  value = var.style.upper ? upper(terraform_data.text.output[0]) : terraform_data.text.output[0]
}
