//! Calls of the module `site`: with the least, with everything, and counted.

use terraform_random::{Provider, ProviderArgs};
use terraform_site::site::{PagesArgs, RedirectsArgs};
use terraform_site::terraform::{self, ModuleOptions, Stack, Tuple, map, raw};
use terraform_site::{Site, SiteArgs};

fn program(stack: &Stack) {
    let names = Provider::aliased(stack, "names", ProviderArgs::new());
    let options = ModuleOptions::new().provider("random.names", &names);
    let least = SiteArgs::new().name("least").pages([PagesArgs::new().path("${a}").weight(None::<f64>)]);
    let first = Site::new_with(stack, "least", least.clone().theme(None::<&str>), options.clone());
    stack.output("least", first.settings());

    let most = SiteArgs::new()
        .name(first.name())
        .add_pages(|page| page.path("/").weight(1).with_cache(|cache| cache.seconds(5)))
        .add_pages(|page| page.path("/b"))
        .theme(raw("null"))
        .redirects([("old", [RedirectsArgs::new().to("/")])])
        .size(Tuple((2, "TB")))
        .extra(map! { "any" => [true] })
        .token("swordfish");
    let second = Site::new_with(stack, "most", most, options.clone());
    stack.edit(&second, |args| args.ports([8080]));
    stack.output("most", second.settings());
    stack.output("header", second.header());

    let copies = stack.count(2, |stack, _| Site::new_with(stack, "copy", least, options.depends_on(&second)));
    stack.output("lengths", copies.map(|copy| copy.token_length()));
}

fn main() -> std::process::ExitCode {
    terraform::run("main.tf.json", |stack| {
        program(stack);
        Ok(())
    })
}

#[test]
fn a_call_holds_only_what_is_set() {
    let stack = Stack::new();
    program(&stack);
    let mut written: serde_json::Value = serde_json::from_str(&stack.to_json().unwrap()).unwrap();
    let source = written["module"]["copy"]["source"].take();
    assert!(source.as_str().unwrap().ends_with("/tests/kinds/site"), "{source}");
    let expected = serde_json::json!({
        "count": 2, "depends_on": ["module.most"], "providers": { "random.names": "random.names" }, "source": null,
        "name": "least", "pages": [{ "path": "$${a}" }],
    });
    assert_eq!(written["module"]["copy"], expected);
    assert!(written["module"]["least"].get("theme").is_none());
    assert!(written["terraform"]["required_providers"].get("site").is_none());
}
