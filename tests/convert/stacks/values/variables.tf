# Every kind of type, default and rule.
variable "name" {
  description = "What the harbour is called. A $${brace} stays text."
  type        = string
  nullable    = false
  validation {
    condition     = can(regex("^[a-z]+$", var.name))
    error_message = "The name ${var.name} is not in lower case."
  }
}

variable "berths" {
  type    = number
  default = 3
}

variable "open" {
  type    = bool
  default = true
}

variable "zones" {
  type    = list(string)
  default = ["north", "south", "east"]
}

variable "flags" {
  type    = set(string)
  default = ["b", "a"]
}

variable "fees" {
  type    = map(number)
  default = { day = 1.5, week = 7 }
}

variable "boats" {
  type = list(object({
    name   = string
    length = optional(number, 10)
    owner  = optional(object({ email = string }))
    tags   = optional(map(string), {})
  }))
  default = [{ name = "ada" }, { name = "bo", length = 22, owner = { email = "bo@example.com" } }]
}

variable "pair" {
  type    = tuple([string, number])
  default = ["depth", 12]
}

variable "anything" {
  default = { mixed = [1, "two", false] }
}

# With no type, a value from the environment is text, and is not parsed.
variable "project" {}

variable "unset" {
  type    = string
  default = null
}

variable "gate-code" {
  type      = string
  default   = "open sesame"
  sensitive = true
}
