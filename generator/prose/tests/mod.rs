mod safety;

use super::*;

#[track_caller]
fn check(description: &str, expected: &str) {
    let written = markdown(description);
    assert_eq!(written, expected);
    safety::assert_safe(&written, description);
}

#[test]
fn a_paragraph_becomes_one_line() {
    check("A kiln\nfor  glazes.\n   \nIt is hot.\n", "A kiln for glazes.\n\nIt is hot.");
    check("", "");
    check(" \n", "");
}

#[test]
fn leftovers_of_the_providers_page_go() {
    check("), The size.\n- - -\n", "The size.");
    check(", The size.\n\n\n- - -\n", "The size.");
    check("The lid.\nStructure is documented below.\n", "The lid.");
    check("The lid; structure is documented below.", "The lid.");
    check("The lid.\n\n<a name=\"nested_lid\"></a>The `lid` block supports:\n", "The lid.");
    check("Set <span pulumi-lang-go=\"`lid \" pulumi-lang-hcl=\"`lid \">`lid </span>{}` first.", "Set `lid {}` first.");
}

#[test]
fn the_layout_of_the_providers_source_goes() {
    check("\n\t\t\tOne = 1.\n\n\t\t\t* Two", "One = 1.\n\n* Two");
    check("## +---\n\nsubcategory: \"Pots\"\n---\n\n# Kiln\n\nA kiln. ** Hot **", "A kiln. **Hot**");
    check("A <span pulumi-lang-go=\"\"aB\"\" pulumi-lang-hcl=\"\"a_b\"\">\"aB\"</span>.", "A \"aB\".");
    check("[A](https://example.com/ b) if n <= 2.", "[A](https://example.com/b) if n <= 2.");
}

#[test]
fn format_damage_is_undone() {
    check(
        "From 10%!t(MISSING)o 80%! (MISSING)Then 5%!,(MISSING) or 6%!\n(MISSING)\n",
        "From 10% to 80%. Then 5%, or 6%.",
    );
    check("Up to 9%!\n(MISSING)of it (1%!)(MISSING).", "Up to 9% of it (1%).");
}

#[test]
fn links_are_kept_only_where_they_lead_somewhere() {
    check("See [the guide]\n(https://example.com/a).", "See [the guide](https://example.com/a).");
    check("See [it]\n(<https://example.com/a>).", "See [it](https://example.com/a).");
    check("See [it](/registry/a/) or [that](#top).", "See [it](https://www.pulumi.com/registry/a/) or that.");
    check("Here (https://example.com/a_b), not gs://b.", "Here (<https://example.com/a_b>), not gs://b.");
    check("Like https://example.com/{zone}/x.", "Like `https://example.com/{zone}/x`.");
    check("<a href=\"https://example.com\">Home</a> <code>x</code>", "[Home](https://example.com) `x`");
}

#[test]
fn what_only_looks_like_markup_stays_text() {
    check("Matches [a-z]([-a-z0-9]*[a-z0-9])?.", "Matches `[a-z]([-a-z0-9]*[a-z0-9])?`.");
    check(r"Matches '[a-z]+\.[a-z]*', once.", r"Matches `[a-z]+\.[a-z]*`, once.");
    check("In [0.0,1.0] for <Project ID>.", r"In \[0.0,1.0\] for \<Project ID>.");
    check("As projects/*/zones/*/x, *not* __name__.", r"As projects/\*/zones/\*/x, *not* \_\_name\_\_.");
    check("Pass --force to {{project}}.", r"Pass -\-force to {{project}}.");
    check("<prefix>\nthen *this*", r"\<prefix> then *this*");
}

#[test]
fn callouts_are_quotes() {
    check("> **NOTE** One\ntwo.", "> **NOTE** One two.");
    check("Hot.\n~> **Note:** Very.\n\n!> Burns.", "Hot.\n\n> **Note:** Very.\n\n> Burns.");
}

#[test]
fn lists_and_tables_keep_their_shape() {
    check("Kinds:\n- a\nmore\n    - b\n- c", "Kinds:\n\n* a more\n  * b\n* c");
    check("* `A`: one.\nPossible values are: `A`.", "* `A`: one.\n\nPossible values are: `A`.");
    check("a | b\n-|-\n`x\\|y` | 2", "| a | b |\n| --- | --- |\n| `x\\|y` | 2 |");
}

#[test]
fn no_code_block_is_a_doctest() {
    check(
        "A:\n\n    x = (\n\n```rust\n\ty\n```\n~~~\n```\n",
        "A:\n\n```text\nx = (\n```\n\n```text\n    y\n```\n\n````text\n```\n````",
    );
}

const KILN: &str = "A kiln.\n\n{{% examples %}}\n## Example Usage\n{{% example %}}\n### Small\n\nLike so:\n\n\
    <!--Start PulumiCodeChooser -->\n```python\n# x\n```\n```yaml\nresources:\n  a: {}\n```\n```go\nx\n```\n\
    <!--End PulumiCodeChooser -->\n### Large\n```python\nx\n```\n{{% /example %}}\n{{% /examples %}}\n\n\
    ## Import\n\n```sh\n $ pulumi import a b c\n```\n\n```sh\n $ pulumi import a b d\n```\n";
const KILN_IMPORT: &str = "# Import\n\n```sh\n$ pulumi import a b c\n$ pulumi import a b d\n```";

#[test]
fn examples_are_taken_out_with_their_titles() {
    let expected = Source { title: "Small".into(), text: "resources:\n  a: {}\n".into(), index: 0 };
    assert_eq!(Description::parse(KILN).examples(), [expected]);
    check(KILN, &format!("A kiln.\n\n{KILN_IMPORT}"));
    check("```yaml\nkind: Pod\n```", "```yaml\nkind: Pod\n```");
}

#[test]
fn translations_take_their_place() {
    let kiln = Description::parse(KILN);
    let translated = kiln.markdown(&Style { examples: &[Some("RUST".into())], ..Style::default() });
    assert_eq!(translated, format!("A kiln.\n\n# Examples\n\n## Small\n\nLike so:\n\nRUST\n\n{KILN_IMPORT}"));
    let minimal = kiln.markdown(&Style { extra_example: Some("RUST"), ..Style::default() });
    assert_eq!(minimal, format!("A kiln.\n\n# Example\n\nRUST\n\n{KILN_IMPORT}"));
}

#[test]
fn no_heading_stands_without_its_code() {
    let code = "```yaml\nresources:\n  a: {}\n```";
    let text = format!(
        "A kiln.\n\n## Example Usage\n\nFire one. Or two.\n\n### Small\n\nIt is quick. Try it.\n\n{code}\n\n\
         ### Hot\n\n> Wear gloves.\n\n{code}\n\n## Cooling\n\nWait a day. Then open it.\n\n{code}\n"
    );
    let cooling = "**Cooling**\n\nWait a day. Then open it.";
    check(&text, &format!("A kiln.\n\n**Hot**\n\n> Wear gloves.\n\n{cooling}"));
    let shown =
        Description::parse(&text).markdown(&Style { examples: &[None, Some("RUST".into())], ..Style::default() });
    assert_eq!(
        shown,
        format!("A kiln.\n\n# Examples\n\nFire one. Or two.\n\n## Hot\n\n> Wear gloves.\n\nRUST\n\n{cooling}")
    );
}

#[test]
fn collapsed_import_instructions_are_rebuilt() {
    check(
        "## Import\n\nUse these formats* `{{a}}/{{b}}` * `{{b}}` In Terraform v1.5.0 and later, so. For exampletf import {\n\n \
         id = \"x\"\n\n to = y.z }\n\n```sh\n $ pulumi import t When using [this](https://example.com), so\n```\n\n\
         ```sh\n $ pulumi import t n {{b}}\n```\n\nUse the\n\nfull name.",
        "# Import\n\nUse these formats:\n\n* `{{a}}/{{b}}`\n* `{{b}}`\n\n```sh\n$ pulumi import t n {{b}}\n```\n\nUse the full name.",
    );
}

#[test]
fn mentions_are_resolved() {
    let resolve = |mention: Mention<'_>| match mention {
        Mention::Name("lidSize" | "lid") => {
            Some(Target { name: "lid_size".into(), link: Some("Self::lid_size".into()) })
        }
        Mention::Ref("#/types/a:b:Lid") => Some(Target { name: "Lid".into(), link: None }),
        _ => None,
    };
    let text = "A lid, (lidSize), 'lid', a/lidSize, [`lid`](https://example.com), {{% ref #/types/a:b:Lid %}}, {{% ref #/types/a:b:Pot %}}.";
    let link = "[`lid_size`](Self::lid_size)";
    assert_eq!(
        Description::parse(text).markdown(&Style { resolve: &resolve, ..Style::default() }),
        format!("A lid, ({link}), {link}, a/lidSize, [`lid_size`](https://example.com), `Lid`, `Pot`.")
    );
}

#[test]
fn the_summary_is_the_first_sentence() {
    assert_eq!(Description::parse("A *kiln*, e.g. Raku. It is hot.").summary().unwrap(), "A kiln, e.g. Raku.");
    assert_eq!(Description::parse("## Example Usage\n\nText.").summary(), None);
}

#[test]
fn only_a_change_of_meaning_is_a_change() {
    let same = |old: &str, new: &str| same(old, new, |_, _| false);
    assert!(same("One of:\n* `lid_size`\n* b\n\n- - -\n", "One of: * 'lidSize' * **b**"));
    assert!(same("Is 10%!\n(MISSING)of it, 5%!o(MISSING)f that", "Is 10%.\nof it, 5% of that"));
    assert!(same(KILN, &KILN.replace("# x", "# y").replace("<!--Start PulumiCodeChooser -->\n", "")));
    assert!(!same(KILN, &KILN.replace("a: {}", "b: {}")));
    assert!(super::same(KILN, &KILN.replace("a: {}", "b: {}"), |_, _| true));
    assert!(!same("At most 10.", "At most 1.0."));
    assert!(!same("Is -1.", "Is 1."));
    assert!(!same("[a](https://example.com/a)", "[a](https://example.com/b)"));
}

#[test]
fn an_important_section_is_not_the_one_on_importing() {
    assert!(super::markdown("## Important\n\nid = must be unique.\n\nMore.").contains("must be unique"));
}
