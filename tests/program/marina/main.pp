config names "list(string)" { default = ["ada", "bo"] }

resource quay "harbour:dock:Quay" {
  length = 10
  ships  = names
}

// One for each name.
component berths "./berth" {
  options { range = { for name in names : name => name == "ada" ? 3 : 2 } }
  size = range.value
}

component guest "./berth" {
  options { dependsOn = [berths] }
  size  = quay.length
  label = "guest"
  code  = "1234"
}

resource moorings "harbour:dock:Quay" {
  options { range = quay.ships }
  length = range.key
  spares = [for name in names : { reach = 1, operator = "${name} for ${range.value}" }]
}

output sizes { value = { for name, berth in berths : name => berth.size } }
output guest { value = guest.label }
output second { value = moorings[1].spares[0].operator }
