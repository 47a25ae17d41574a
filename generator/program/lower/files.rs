//! Whole files: a lowered body, printed, in the frame that its use calls for.

use std::collections::BTreeMap;

use syn::parse_quote;

use super::code::ident;
use super::pulumi::{Modules, component};
use super::statements::{self, Spacing};
use super::terraform::Terraform;
use super::{Code, Lowering, Needs};
use crate::program::print::{self, Statements};
use crate::program::sdks::Sdks;
use crate::program::syntax::tree::Comments;
use crate::program::typed::{Body, Component};

const ALLOW_DEPRECATED: &str = "#![allow(deprecated)]\n";

/// The source files of a crate by their paths, and what that crate needs.
pub type Files = (BTreeMap<String, String>, Needs);

/// `src/main.rs` from the last of `bodies`, and from each of the others the module of one of `components`.
pub fn project(sdks: &Sdks<'_>, bodies: &[Body], components: &[Component]) -> Files {
    let all = &component::modules(sdks, components);
    let (mut files, mut needs) = Files::default();
    for (index, body) in bodies.iter().enumerate() {
        let cx = &mut Lowering::new(sdks, Modules { all, own: all.get(index) });
        let (name, code) = match cx.modules.own {
            Some(module) => {
                (&*module.name, component::items(cx, module, body).map(|item| print::items(vec![item])).join("\n"))
            }
            None => {
                let mut names: Vec<_> = all.iter().map(|module| ident(&module.name)).collect();
                names.sort();
                let modules = print::items(names.iter().map(|name| parse_quote!(mod #name;)).collect());
                let body = Statements::new(statements::lower(cx, body, Spacing::Loose));
                ("main", paragraphs([&modules, &main(cx, &body)]))
            }
        };
        files.insert(format!("src/{name}.rs"), paragraphs([allowance(cx), &imports(cx, None, false), &code]));
        needs.extend(&cx.needs);
    }
    (files, needs)
}

/// The `src/main.rs` of a Terraform configuration, which begins with the `notices` of its files.
pub fn stack(sdks: &Sdks<'_>, notices: &[Comments], body: &Body) -> (String, Needs) {
    let mut cx = Lowering { backend: &Terraform, ..Lowering::new(sdks, Modules::default()) };
    let body = Statements::new(statements::lower(&mut cx, body, Spacing::Loose));
    let allowances =
        cx.odd.iter().fold(allowance(&cx).to_owned(), |all, lint| format!("{all}#![allow(clippy::{lint})]\n"));
    let notice =
        |lines: &Comments| Statements::new(Code::comments(&lines.0).map(Code::statement).collect()).indented(0);
    let notices = notices.iter().map(notice).collect::<Vec<_>>().join("\n");
    (paragraphs([&notices, &allowances, &imports(&cx, None, false), &cx.structs.text(), &main(&cx, &body)]), cx.needs)
}

/// `main.rs`, with statements to paste into a program. In a block of their own, their imports cannot clash with its.
pub fn fragment(sdks: &Sdks<'_>, body: &Body) -> Files {
    let mut cx = Lowering::new(sdks, Modules::default());
    let body = Statements::new(statements::lower(&mut cx, body, Spacing::Loose));
    let imports =
        Statements::new(cx.imports.items(cx.backend.runtime(), None, false).into_iter().map(syn::Stmt::Item).collect());
    let allowance = if cx.uses_deprecated { format!("    {ALLOW_DEPRECATED}") } else { String::new() };
    let block = format!("{{\n{}}}\n", paragraphs([&allowance, &imports.indented(1), &body.indented(1)]));
    ([("main.rs".to_owned(), block)].into(), cx.needs)
}

/// The text of a doc example, which gets the runtime through the first of the crates that it may use.
pub struct ExampleText {
    /// A whole program.
    pub program: String,
    /// The `use` lines that the statements need, and a blank line if there are any.
    pub imports: String,
    pub statements: String,
    /// The lines that make a program of those two: what goes before the first, between them, and after the second.
    pub frame: [String; 3],
    pub needs: Needs,
}

/// `None` if the program does something that its engine has no form for.
pub fn example(sdks: &Sdks<'_>, body: &Body) -> Option<ExampleText> {
    let mut cx = Lowering::new(sdks, Modules::default());
    let mut is_supported = true;
    body.walk(&mut |expr| is_supported &= cx.backend.supports(&expr.op));
    let body = is_supported.then(|| Statements::new(statements::lower(&mut cx, body, Spacing::Tight)))?;
    let library = sdks.plan(0).library();
    let all_imports = imports(&cx, Some(&library), true);
    let program = paragraphs([allowance(&cx), &all_imports, &main(&cx, &body)]);
    let (shown, hidden) = match cx.names_runtime {
        true => (all_imports, String::new()),
        false => (imports(&cx, Some(&library), false), format!("use {library}::{};\n", cx.backend.runtime())),
    };
    let [function, run] = opening(&cx);
    let frame = [allowance(&cx).to_owned() + &hidden, format!("{function} {run}\n"), "Ok(()) }) }\n".to_owned()];
    let imports = if shown.is_empty() { shown } else { shown + "\n" };
    Some(ExampleText { program, imports, statements: body.indented(0), frame, needs: cx.needs })
}

/// The lines before and after a program that compile it only with all of `features`.
pub fn feature_gate(features: &[String]) -> [String; 2] {
    let features: Vec<_> = features.iter().map(|feature| format!("feature = {feature:?}")).collect();
    [format!("fn main() {{}} #[cfg(all({}))] mod example {{", features.join(", ")), "}".to_owned()]
}

/// The first two lines of `fn main`. They are text, since the printer would give each argument of `run` its own line.
fn opening(cx: &Lowering<'_>) -> [String; 2] {
    let (backend, unused) = (cx.backend, if cx.uses_context { "" } else { "_" });
    let run = format!("{}::run({}|{unused}{}| {{", backend.runtime(), backend.run_arguments(), backend.context());
    ["fn main() -> std::process::ExitCode {".to_owned(), run]
}

fn main(cx: &Lowering<'_>, body: &Statements) -> String {
    let [function, run] = opening(cx);
    format!("{function}\n    {run}\n{}        Ok(())\n    }})\n}}\n", body.indented(2))
}

fn imports(cx: &Lowering<'_>, through: Option<&str>, names_runtime: bool) -> String {
    print::items(cx.imports.items(cx.backend.runtime(), through, names_runtime))
}

fn allowance(cx: &Lowering<'_>) -> &'static str {
    if cx.uses_deprecated { ALLOW_DEPRECATED } else { "" }
}

/// The parts that are not empty, with a blank line between them.
fn paragraphs<const N: usize>(parts: [&str; N]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}
