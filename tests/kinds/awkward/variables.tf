# Names that Rust, the runtime or the crate itself has a use for, and descriptions that are not Markdown.

variable "new" {
  description = "*/ [link](nowhere) <T> ```rust\ncompile_error!(\"no\");\n```"
  type        = object({ self = string, "a.b" = optional(object({})), a = object({ b = object({}) }), cast = any })
}

variable "output" {
  type    = object({ typed = object({ a = bool }) })
  default = { typed = { a = "`$${x}`" == "" } }
}

variable "string" {
  type      = set(object({ vec = list(tuple([object({ s = string })])) }))
  default   = []
  ephemeral = true
}

variable "kebab-case" { type = list }
variable "kebab_case" { type = tuple([]) }

output "typed" {
  type  = object({ b = map(number) })
  value = { b = {} }
}

output "new" { value = 1 }
output "new_with" { value = 1 }
