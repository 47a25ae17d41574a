config size int {}

config code string {
  secret  = true
  default = "0000"
}

config label string {
  description = "What is painted on it."
  default     = "berth of ${size}"
}

resource planks "harbour:dock:Quay" {
  options { range = size > 2 }
  length = size
}

resource pier "harbour:dock:Quay" {
  length = size * 2
  label  = label
}

output size { value = pier.length }
output label { value = pier.label }
