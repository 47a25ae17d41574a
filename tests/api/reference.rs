//! The reference pages say what the crate has, and grow only as the schema does.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use cratewright::Package;
use cratewright::internal::plan::Plan;
use cratewright::internal::reference;
use cratewright::internal::reference::Examples;
use cratewright::write::Files;
use regex::Regex;
use serde_json::{Map, json};
use syn::spanned::Spanned;
use syn::{ImplItem, Item, Signature, Type, Visibility};

use crate::{crate_files, file, package, schemas, sources};

fn pages(package: &Package) -> Files {
    let plan = Plan::new(package, &[]).unwrap();
    reference::pages(&plan, &Examples::new(&plan))
}

/// Rust without its layout, and with only the last segment of each path.
fn plain(code: &str) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(::)?((r#)?\w+::)+|\s").unwrap());
    NOISE.replace_all(code, "").replace(",)", ")")
}

/// Each public function in some Rust, with the name of the type that it belongs to.
fn functions(code: &str) -> Vec<(String, Signature)> {
    let mut found = Vec::new();
    for item in syn::parse_file(code).unwrap_or_else(|error| panic!("{error}: {code}")).items {
        match item {
            Item::Fn(item) if matches!(item.vis, Visibility::Public(_)) => found.push((String::new(), item.sig)),
            Item::Impl(block) if block.trait_.is_none() => {
                let Type::Path(owner) = *block.self_ty else { continue };
                let owner = owner.path.segments.last().unwrap().ident.to_string();
                found.extend(block.items.into_iter().filter_map(|item| match item {
                    ImplItem::Fn(method) => Some((owner.clone(), method.sig)),
                    _ => None,
                }));
            }
            _ => {}
        }
    }
    found
}

fn spelled((owner, signature): &(String, Signature)) -> String {
    format!("{owner} {}", plain(&signature.span().source_text().unwrap()))
}

#[test]
fn the_pages_show_the_signatures_that_the_crate_has() {
    let blocks = Regex::new(r"(?s)```rust\n((?:impl|pub fn) .*?)```").unwrap();
    let entries = Regex::new(r"(?m)^\* \*\*`([^`]+)`\*\*: \[?`([^`]+)`.*, wire name").unwrap();
    for package in schemas() {
        let files = crate_files(&package);
        let defined: Vec<_> = sources(&files).flat_map(|(_, text)| functions(text)).collect();
        // Whatever is not a setter or a getter is given the context or the stack, or is a function of Terraform's.
        let is_entry_point = |text: &String| match text.strip_prefix(" fn") {
            Some(free) => !free.contains("(ctx:&Context)") || package.config.is_empty(),
            None => text.contains(":&Context") || text.contains(":&Stack"),
        };
        let expected: BTreeSet<_> = defined.iter().map(spelled).filter(is_entry_point).collect();

        let pages = pages(&package);
        let code =
            pages.iter().flat_map(|(_, page)| blocks.captures_iter(page)).map(|block| block[1].replace(';', "{}"));
        let shown: BTreeSet<_> = code.flat_map(|code| functions(&code)).map(|function| spelled(&function)).collect();
        assert!(!shown.is_empty());
        assert_eq!(shown, expected, "{}", package.origin);

        let defined: Vec<_> = defined.iter().map(spelled).collect();
        for entry in pages.iter().flat_map(|(_, page)| entries.captures_iter(page)) {
            // It is a setter, a getter or a positional parameter.
            let (name, ty) = (&entry[1], format!("<{}>", plain(&entry[2])));
            let uses = [format!(" fn{name}("), format!("{name}:impl")];
            let is_it = |text: &String| text.contains(&ty) && uses.iter().any(|mention| text.contains(mention));
            assert!(defined.iter().any(is_it), "{}: {}", package.origin, &entry[0]);
        }
    }
}

#[test]
fn a_positional_parameter_has_the_name_and_the_bound_that_the_crate_gives_it() {
    let pages = pages(&file("tests/schemas/positional.json"));
    let page = pages.get("f.md").unwrap();
    assert!(
        page.contains("pub fn f(ctx: &Context, ctx_: impl IntoInput<String>, n: impl IntoOptional<i64>)"),
        "{page}"
    );
}

/// That many resources, each of which reaches every one of as many types.
fn sharing(count: usize) -> Files {
    let holds = |index: usize| json!({ "next": { "$ref": format!("#/types/p:m:T{}", index % count) } });
    let types = (0..count).map(|n| (format!("p:m:T{n}"), json!({ "type": "object", "properties": holds(n + 1) })));
    let resources = (0..count).map(|n| (format!("p:m:R{n}"), json!({ "inputProperties": holds(n) })));
    pages(&package(&json!({ "name": "p", "types": Map::from_iter(types), "resources": Map::from_iter(resources) })))
}

#[test]
fn a_type_that_many_items_share_is_shown_once() {
    let bytes = |count| sharing(count).iter().map(|(_, page)| page.len()).sum::<usize>();
    assert!(bytes(200) < 11 * bytes(20));

    let (few, many) = (sharing(4), sharing(5));
    assert!(few.get("m/r0.md").unwrap().contains("[`T0Args`](#type-t0args)"));
    assert!(many.get("m/r0.md").unwrap().contains("[`T0Args`](type-t0_args.md)"));
    assert!(many.get("m/type-t0_args.md").unwrap().contains("[`T1Args`](type-t1_args.md)"));
}
