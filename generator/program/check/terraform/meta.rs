//! What the engine reads in a block: repetition, dependencies and conditions; and the blocks that change the state.

use super::expression::{value, value_as};
use super::loops::closure;
use super::types::{self, exactly, fitted, reference};
use super::{Binding, Checked, Scope, access, add, group, only, required, setting};
use crate::model::LONGEST_TUPLE;
use crate::program::syntax::hcl;
use crate::program::syntax::tree::{self, ExprKind};
use crate::program::typed::{Block, Expr, Op, Reference, Ty};

/// What `build` adds, once for each instance if the block has a `count` or a `for_each`.
pub fn repeated<'p>(
    scope: &mut Scope<'p>,
    block: &hcl::Block,
    build: impl FnOnce(&mut Scope<'p>) -> Checked<Expr>,
) -> Checked<Expr> {
    let (name, over, members, instances): (_, _, _, fn(Box<Ty>) -> Ty) =
        match (block.attributes.get("count"), block.attributes.get("for_each")) {
            (None, None) => return build(scope),
            (Some(count), None) => {
                ("count", value_as(scope, count, &Ty::Number)?, vec![("index", Ty::Number)], Ty::Counted)
            }
            (None, Some(items)) => {
                let (items, item) = keyed(value(scope, items)?);
                ("each", items, vec![("key", Ty::String), ("value", item)], Ty::Keyed)
            }
            (Some(_), Some(second)) => return Err(second.at.fault("a block cannot have both `count` and `for_each`")),
        };
    let parameters: Vec<_> = members.iter().map(|(member, _)| scope.new_variable(member)).collect();
    let members = members.into_iter().zip(&parameters).map(|((name, ty), it)| (name, Expr::variable(it, ty.output())));
    let added = scope.with_bound(vec![(name.to_owned(), Binding::Group(members.collect()))], build)?;
    let ty = instances(Box::new(added.ty.clone()));
    Ok(Expr::new(Block::Repeat, [over, closure(parameters, added)], ty))
}

/// The value of a `for_each`, and the type of `each.value`. The runtime makes a set of a list of strings by itself.
fn keyed(mut items: Expr) -> (Expr, Ty) {
    if items.op == Op::Reference(Reference::Call("toset")) && types::held(&items.operands[0].ty) == Ty::String.list() {
        return (items.operands.remove(0), Ty::String);
    }
    let item = types::item(&items.ty);
    match items.ty.core() {
        Ty::Map(_) | Ty::MixedMap | Ty::Keyed(_) if !items.ty.is_output() => (items, item),
        Ty::Map(_) | Ty::MixedMap => (reference(items), item),
        Ty::Set(_) if item == Ty::String => (reference(items), item),
        _ => (exactly(items, &Ty::Any), Ty::Any),
    }
}

/// The text of what the engine reads and does not evaluate, such as an address. Older versions wanted those quoted.
pub fn text(source: &tree::Expr) -> Checked<String> {
    let text = source.as_text().map(str::to_owned).or_else(|| source.source());
    text.ok_or_else(|| source.at.fault("this must be a name or an address"))
}

pub fn flag(source: &tree::Expr) -> Checked<bool> {
    match &source.kind {
        ExprKind::Bool(flag) => Some(*flag),
        _ => source.as_text().and_then(|text| text.parse().ok()),
    }
    .ok_or_else(|| source.at.fault("this has a typed form only as `true` or `false`"))
}

pub fn literal_text(source: &tree::Expr) -> Checked<Expr> {
    source.as_text().map(Expr::text).ok_or_else(|| source.at.fault("this has a typed form only as a literal string"))
}

/// What names a resource or module: itself if the program has it, and else its address. With `by_instance`, the former
/// may be one instance.
pub fn address(scope: &mut Scope<'_>, source: &tree::Expr, by_instance: bool) -> Checked<Expr> {
    let Some((_, address, steps)) = access::address(source) else { return text(source).map(Expr::text) };
    let is_typed = match (scope.lookup(&address), &steps[..]) {
        (Some(Binding::Value(declared)), []) => !declared.ty.is_output(),
        (Some(Binding::Value(declared)), [key]) if by_instance => match declared.ty {
            Ty::Counted(_) => key.as_text().is_none(),
            Ty::Keyed(_) => !matches!(key.kind, ExprKind::Number(_)) && !access::is_attribute(key),
            _ => false,
        },
        _ => false,
    };
    if is_typed { Ok(value(scope, source)?.then(Block::Address, Ty::Options)) } else { text(source).map(Expr::text) }
}

/// Fails if `source` begins with an address that is not declared.
pub fn declared(scope: &Scope<'_>, source: &tree::Expr) -> Checked<()> {
    match access::address(source).filter(|(_, address, _)| scope.lookup(address).is_none()) {
        Some((_, address, _)) => Err(access::undefined(scope, source, &address)),
        None => Ok(()),
    }
}

/// The configuration of a provider: itself if the program has it, and else its name.
pub fn provider(scope: &Scope<'_>, source: &tree::Expr) -> Checked<Expr> {
    let name = text(source)?;
    Ok(match scope.lookup(&format!("provider.{name}")) {
        Some(Binding::Value(declared)) if !declared.ty.is_output() => {
            declared.clone().then(Block::Address, Ty::Options)
        }
        _ => Expr::text(name),
    })
}

/// The settings for the `depends_on` of `block`.
pub fn depends_on(scope: &mut Scope<'_>, block: &hcl::Block) -> Checked<Vec<Expr>> {
    let Some(field) = block.attributes.field("depends_on") else { return Ok(Vec::new()) };
    let (mut settings, mut comments) = (Vec::new(), field.comments.clone());
    for some in field.value.literal_items()?.chunks(LONGEST_TUPLE) {
        let each = some.iter().map(|source| declared(scope, source).and_then(|()| address(scope, source, false)));
        let mut some = each.collect::<Checked<Vec<_>>>()?;
        let some = if some.len() == 1 { some.remove(0) } else { group(some) };
        settings.push(setting("depends_on", &std::mem::take(&mut comments), [some]));
    }
    Ok(settings)
}

/// The condition and the message of a `precondition` or its like.
pub fn condition(scope: &mut Scope<'_>, block: &hcl::Block) -> Checked<[Expr; 2]> {
    only(block, &["condition", "error_message"])?;
    let test = fitted(value(scope, required(block, "condition")?)?, &Ty::Bool);
    Ok([test, value_as(scope, required(block, "error_message")?, &Ty::String)?])
}

/// An `import`, `moved` or `removed` block.
pub fn state_change(scope: &mut Scope<'_>, block: &hcl::Block) -> Checked<Expr> {
    let from = || required(block, "from").and_then(text).map(Expr::text);
    match &*block.keyword {
        "import" => repeated(scope, block, |scope| {
            only(block, &["to", "id", "for_each"])?;
            let to = address(scope, required(block, "to")?, true)?;
            Ok(add("import", [to, value_as(scope, required(block, "id")?, &Ty::String)?], Ty::Null))
        }),
        "moved" => {
            only(block, &["from", "to"])?;
            Ok(add("moved", [from()?, address(scope, required(block, "to")?, true)?], Ty::Null))
        }
        _ => {
            only(block, &["from", "lifecycle"])?;
            // Without it, OpenTofu forgets the object and Terraform destroys it.
            match block.blocks.first().and_then(|lifecycle| lifecycle.attributes.get("destroy")).map(flag) {
                Some(Ok(false)) => Ok(add("removed", [from()?], Ty::Null)),
                _ => Err(block.at.fault("`removed` has a typed form only with `destroy = false`")),
            }
        }
    }
}
