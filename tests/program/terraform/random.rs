//! Random expressions. Most have operands of the right kind, and some do not.

const PRELUDE: &str = r#"
variable "text" { default = "a-b" }
variable "name" {
  type    = string
  default = "10"
}
variable "absent" {
  type    = string
  default = null
}
variable "size" {
  type    = number
  default = 1
}
variable "flag" {
  type    = bool
  default = true
}
variable "zones" {
  type    = list(string)
  default = ["a", "b", "a"]
}
variable "unset" {
  type    = list(number)
  default = null
}
variable "unique" {
  type    = set(string)
  default = ["b", "a"]
}
variable "sizes" {
  type    = map(number)
  default = { a = 1, b = 2 }
}
variable "pair" {
  type    = tuple([string, number])
  default = ["a", 2]
}
variable "site" {
  type    = object({ a = string, type = optional(number, 3), b = optional(object({ c-d = bool })), Tags = set(string) })
  default = { a = "x", Tags = ["t"], b = { c-d = true } }
}
variable "rules" {
  type    = list(object({ a = number, b = optional(list(string), ["z"]) }))
  default = [{ a = 1 }, { a = 2, b = [] }]
}
locals {
  mixed  = { a = 1, b = ["x"], c = null }
  nested = [["a"], ["b", "c"]]
}
resource "terraform_data" "one" { input = "1" }
resource "terraform_data" "counted" {
  count = 2
  input = count.index
}
resource "terraform_data" "keyed" {
  for_each = toset(var.zones)
  input    = { a = each.value }
}
"#;

/// Resources that the crate describes, for a program that no engine has to run.
const TYPED: &str = r#"
resource "shapes_thing" "one" {
  provider = shapes-beta
  name     = "one"
}
resource "shapes_thing" "many" {
  provider = shapes-beta
  count    = 2
  name     = "many"
}
"#;

/// For each kind of value, the forms of an expression. A capital letter after `@` stands for an operand of that kind,
/// and `@A` for one of any. `@v` and `@k` are the variables of the innermost loop, whose body follows its `:`.
#[rustfmt::skip]
const FORMS: [(char, &[&str], &[&str]); 5] = [
    ('S', &[
        "\"a\"", "\"1\"", "\"$${x} {y} \\\"\"", "var.text", "var.name", "var.absent", "var.site.a", "var.pair[0]",
        "terraform_data.one.output", "terraform.workspace", "path.module", "shapes_thing.one.name",
        "shapes_thing.one.policy[0].schedule[0].zone", "shapes_thing.many[1].owner.email",
        "provider::shapes-beta::first(null, 1, var.name)",
    ], &[
        "\"<${@S}-${@N}>\"", "\"%{ if @B }${@S}%{ endif }\"", "\"%{ for k, v in @L }${@v},%{ endfor }\"", "upper(@S)",
        "join(@S, @L)", "format(\"%v %v\", @A, @A)", "format(\"%v\", @L...)", "format(@L...)", "jsonencode(@A)",
        "(@L)[@N]", "(@M)[@S]", "(@M).a", "element(@L, @N)", "lookup(@M, \"a\", @A)", "lookup(@M, \"a\")", "one(@L)",
        "coalesce(@S, @A)", "try(@S, @A)", "(@B ? @S : @A)", "(@B ? null : @S)", "tostring(@N)",
    ]),
    ('N', &[
        "0", "1", "-2", "1.5", "1e3", "3000000000", "9007199254740993", "var.size", "var.site.type", "var.rules[0].a",
        "var.sizes.a", "var.sizes[\"b\"]", "terraform_data.counted[1].output", "shapes_thing.one.rule[0].port",
    ], &[
        "(@N + @N)", "(@N - @N * @N)", "((@N - @N) / 4)", "(@N % 3)", "(-(@N))", "length(@A)", "max(@N, @N)",
        "min(@N, @L...)", "(@B ? @N : @N)", "(@B ? @N : null)", "tonumber(@S)",
    ]),
    ('B', &["true", "false", "var.flag", "var.site.b.c-d"], &[
        "(!(@B))", "(@B && @B)", "(@B || @B && @B)", "(@A == @A)", "(@S != @S)", "(@A != null)", "(null == @A)",
        "(@N < @N)", "(@N >= @N)", "can(@A)", "contains(@L, @A)", "alltrue(@L)",
    ]),
    ('L', &[
        "[]", "[\"a\", \"b\"]", "[1, 2.5]", "var.zones", "var.unset", "var.unique", "var.pair", "var.site.Tags",
        "var.rules", "var.rules[*].a", "var.rules[*].b[*]", "var.rules.*.b", "local.nested", "local.mixed.b",
        "terraform_data.counted[*].output", "[for it in terraform_data.counted : it.input]", "shapes_thing.one.tags",
        "shapes_thing.one.policy", "shapes_thing.one.option[*].mode", "shapes_thing.many[*].policy[0].note",
        "shapes_thing.one.rule[*].var", "shapes_thing.many", "shapes_thing.one.pair", "[shapes_thing.one, null]",
    ], &[
        "[@A]", "[@S, @S]", "[@A, @A, @A]", "[@L, @L]", "(@A)[*]", "(@L)[*].a", "[for k, v in @L : @v]",
        "[for k, v in @L : [@k, @v]]", "[for k, v in @M : \"${@k}${@v}\"]", "[for k, v in @L : upper(@v)]",
        "[for k, v in @L : @v if @v != @A]", "[for k, v in @M : @A if @k == @S]", "[for k, v in @L : @v.a]",
        "concat(@L, @L)", "concat(@L...)", "flatten([@L, @A])", "flatten(@L)", "toset(@L)", "distinct(@L)", "keys(@M)",
        "values(@M)", "compact(@L)", "setunion(@L, @L)", "setproduct(@L, @L)", "split(\"-\", @S)", "(@B ? @L : @L)",
        "slice(@L, 0, 1)", "coalescelist(@L, @L)",
    ]),
    ('M', &[
        "{}", "{ a = \"x\", 1 = \"y\" }", "var.sizes", "var.site", "var.site.b", "var.rules[1]", "local.mixed",
        "terraform_data.keyed[\"a\"].output", "{ for key, it in terraform_data.keyed : key => it.input }",
        "shapes_thing.one.labels", "shapes_thing.one.timeouts", "shapes_thing.one.mount", "shapes_thing.many[0]",
    ], &[
        "{ a = @A }", "{ a = @S, b = @S }", "{ a = @A, \"b c\" = @A }", "{ (@S) = @A, b = @A }", "merge(@M, @M)",
        "merge(@L...)", "merge(@M, @L...)", "{ for k, v in @M : @k => [@v] }", "{ for k, v in @L : @k => @A }",
        "{ for k, v in @L : @S => @v... }", "{ for k, v in @M : upper(@k) => @v if @B }", "zipmap(@L, @L)",
        "tomap(@M)", "(@B ? @M : {})",
    ]),
];

struct Writer {
    random: fastrand::Rng,
    is_typed: bool,
}

impl Writer {
    fn expression(&mut self, kind: char, depth: usize, in_loop: bool) -> String {
        let is_wrong = kind == 'A' || self.random.u8(..12) == 0;
        let (_, atoms, forms) = match is_wrong {
            true => self.random.choice(FORMS).unwrap(),
            false => *FORMS.iter().find(|(own, ..)| *own == kind).unwrap(),
        };
        match self.random.u8(..12) {
            0 if is_wrong => return "null".to_owned(),
            1..=3 if in_loop => return self.random.choice(["k", "v"]).unwrap().to_owned(),
            _ => {}
        }
        let choices = if depth == 0 || depth < 3 && self.random.bool() { atoms } else { forms };
        let choices: Vec<_> = choices.iter().filter(|form| self.is_typed || !form.contains("shapes")).collect();
        let mut parts = self.random.choice(choices).unwrap().split('@');
        let mut text = parts.next().unwrap().to_owned();
        let starts_loop = text.contains("for k, v in");
        for (position, part) in parts.enumerate() {
            match part.chars().next().unwrap() {
                variable @ ('k' | 'v') => text.push(variable),
                kind => text += &self.expression(kind, depth - 1, in_loop || starts_loop && position > 0),
            }
            text += &part[1..];
        }
        // The runtime writes such a conditional as its only value.
        text.replace("null : null", "null : 1")
    }
}

/// A configuration with so many outputs, each on one line. One that cannot be evaluated is `"fails"`.
///
/// The environment variable `SEED` gives other expressions.
pub fn configuration(outputs: usize, is_typed: bool) -> String {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut writer = Writer { random: fastrand::Rng::with_seed(seed), is_typed };
    let mut text = [PRELUDE, if is_typed { TYPED } else { "" }].concat();
    for number in 0..outputs {
        text += &format!("output \"o{number}\" {{ value = try([{}], \"fails\") }}\n", writer.expression('A', 3, false));
    }
    // The same expressions go to properties of every type.
    let properties = ["name", "tags", "labels", "ranges", "pair", "owner", "anything"];
    for number in (0..outputs / 10).filter(|_| is_typed) {
        let values = properties.map(|name| format!("{name} = try({})\n", writer.expression('A', 2, false)));
        let each = writer.expression('A', 2, false);
        let rule = format!("dynamic \"rule\" {{\nfor_each = {each}\ncontent {{ port = rule.key + rule.value.a }}\n}}");
        let over = format!("for_each = {}", writer.expression('A', 2, false));
        text += &format!(
            "resource shapes_thing r{number} {{\nprovider = shapes-beta\n{over}\n{}{rule}\n}}\n",
            values.concat()
        );
    }
    text
}
