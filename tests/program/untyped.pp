// Values whose shape only the run tells.
config loose { default = { on = true, off = false, count = 12, list = [6, 7], map = { x = 8 }, crane = { reach = 4 } } }

config region { __logicalName = "harbour:region" }
config unset { __logicalName = "harbour:token" }

resource on "harbour:dock:Quay" {
  options { range = loose.on }
  length = 1
}
resource off "harbour:dock:Quay" {
  options { range = loose.off }
  length = 1
}
resource counted "harbour:dock:Quay" {
  options { range = loose.count }
  length = range.value
}
resource listed "harbour:dock:Quay" {
  options { range = loose.list }
  length = range.value
}
resource mapped "harbour:dock:Quay" {
  options { range = loose.map }
  length = range.value
}
resource late "harbour:dock:Quay" {
  options { range = unsecret(loose.list) }
  length = range.value
}

// As Pulumi's YAML converter writes an object that is given for all properties at once.
map    = { reach = 1 }
record = { reach = 2, operator = "Bo" }
output_of_map = unsecret({ reach = 3 })
output_of_any = unsecret(loose.crane)

resource tug "harbour:fleet:Tug" {
  home  = "home"
  key   = "key"
  crane = { reach = loose.crane.reach, operator = loose.crane.operator, hooks = loose.crane.hooks }
}
resource after "harbour:dock:Quay" {
  options { dependsOn = [on, off, counted, late] }
  length = 1
  spares = [
    { reach = map.reach, operator = map.operator, hooks = map.hooks },
    { reach = record.reach, operator = record.operator, hooks = record.hooks },
    { reach = output_of_map.reach, operator = output_of_map.operator, hooks = output_of_map.hooks },
    { reach = output_of_any.reach, operator = output_of_any.operator, hooks = output_of_any.hooks },
  ]
}

output counted { value = counted[*].length }
output picked { value = [listed[1].length, mapped["x"].length, late[0].length] }
output sizes { value = [length(counted), length(on), length(off)] }
output region { value = region }
