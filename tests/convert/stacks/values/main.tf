/*
 * Every kind of expression. Each ends up in the state, so a plan shows any that has changed.
 */
locals {
  # Operators bind as they do in HCL.
  sums    = [1 + 2 * 3, (1 + 2) * 3, 7 / 2, 7 % 4, -var.berths, 10 - (4 - var.berths), var.berths / 2]
  truths  = [var.berths > 2 && !var.open || var.berths <= 3, var.name == "marina", var.berths != 3, var.berths >= 4]
  choice  = var.open ? (var.berths < 2 ? "few" : "many") : "shut"
  numbers = [0.1, 1e3, 9007199254740993, 123456789012345678901234567890, -0.5]
  type    = "a keyword of Rust" // So its name there is another.
}

locals {
  names   = [for boat in var.boats : upper(boat.name) if boat.length > 5]
  indexed = [for index, zone in var.zones : "${index}:${zone}"]
  lengths = { for boat in var.boats : boat.name => boat.length }
  grouped = { for zone in var.zones : length(zone) => zone... }
  doubled = { for period, fee in var.fees : period => fee * 2 if fee > 2 }
  nested  = flatten([for zone in var.zones : [for flag in var.flags : "${zone}-${flag}"]])
  splats  = [var.boats[*].name, var.boats.*.length, [{ a = [1, 2] }].*.a.0, [{ a = [1, 2] }].*.a[0], var.unset[*], var.name[*]]
  reached = [var.zones[1], var.zones.0, var.fees["day"], var.fees.week, var.pair[1], var.anything.mixed[1]]
  keys    = { (var.name) = 1, "with space" = 2, "${var.name}-2" = 3, plain : null, twice = 1, "twice" = 2, twice = 3, "with space" = 4 }
  calls = [
    max([4, var.berths]...), # The last argument is spread.
    try(var.boats[0].owner.email, "nobody"),
    coalesce(var.unset, "unset"),
    lookup(var.fees, "year", 0),
    format("%03d-%s", var.berths, var.name),
    cidrsubnet("10.0.0.0/16", 8, var.berths),
    merge(var.fees, { month = 20 }),
    jsondecode(jsonencode({ list = [1, null], text = "<&>" })),
  ]
}

resource "terraform_data" "values" {
  input = {
    sums  = local.sums, truths = local.truths, choice = local.choice, numbers = local.numbers, type = local.type
    loops = [local.names, local.indexed, local.lengths, local.grouped, local.doubled, local.nested]
    rest  = [local.splats, local.reached, local.keys, local.calls, var.project]
  }
}

resource "terraform_data" "texts" {
  input = [
    "quote \" backslash \\ tab \t line \n unicode \u00e9 \U0001F6A4 {braces}",
    "$${not} %%{these} $$ %% $$${nor} 100% ${"$"}${var.name}",
    "${var.berths}",
    "${var.berths}${""}",
    "a ${~var.name~} b",
    "%{if var.open}open\n%{else}\"shut\"%{endif}",
    "%{for index, zone in var.zones}${index}=${zone}\t%{endfor}",
    <<EOT
  Kept as it is, with \n and "quotes" and $${escapes}: ${var.name}
EOT
    ,
    <<-EOT
      #!/bin/sh
        indented ${var.name}

      
      last
    EOT
    ,
    <<-EOT
      start
      %{~for zone in var.zones~}
        - ${zone}
      %{~endfor~}
      %{if var.open~}

      open
      %{endif~}
      end
    EOT
    ,
    <<-EOT
    ${var.name}
      second
    EOT
  ]
}

resource "local_file" "notice" {
  filename        = "${path.module}/written/notice.txt"
  content         = "${file("${path.module}/src/notice.txt")}${templatefile("templates/zones.tftpl", { name = var.name, zones = var.zones })}"
  file_permission = 644
}

resource "local_sensitive_file" "code" {
  filename = "written/code.txt"
  content  = "${var.gate-code} in ${terraform.workspace}"
}

resource "random_shuffle" "zones" {
  input        = concat(var.zones, [80, true])
  result_count = "2"
  keepers      = { sources = join(",", fileset(path.module, "src/**")), shared = file("../shared.txt") }
}

output "first" {
  description = "The first of the shuffled zones."
  value       = random_shuffle.zones.result[0]
}

output "code" {
  value     = local_sensitive_file.code.content
  sensitive = true
}

output "whole" {
  value = terraform_data.texts
}
# The end.
