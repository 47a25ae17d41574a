//! Resources, data sources, ephemeral resources, providers, and the checks that may hold a data source.

use super::expression::value;
use super::meta::{self, flag, text};
use super::{
    Binding, Checked, Scope, access, add, arguments, items, misfit, note, only, or_untyped, raw, setting, settings,
};
use super::{types, untyped};
use crate::program::sdks::{ItemId, SdkId};
use crate::program::syntax::hcl;
use crate::program::syntax::tree::{self, Comments, ExprKind, Place};
use crate::program::typed::{Block, Expr, Op, Request, Settings, Ty};

/// What the engine reads in a resource's block, and the provider does not.
const META: &[&str] = &["connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"];

/// The crate of the provider that the configuration calls `name`.
pub fn sdk(scope: &Scope<'_>, name: &str, at: Place) -> Checked<SdkId> {
    let by_name =
        || scope.sdks.plans().iter().position(|plan| plan.package.name == name && plan.resource("module").is_none());
    let found = scope.providers.get(name).copied().unwrap_or_else(by_name);
    found.ok_or_else(|| at.fault(format!("the schema of the provider `{name}` was not supplied")))
}

fn find(scope: &Scope<'_>, sdk: SdkId, token: &str, at: Place) -> Checked<ItemId> {
    let plan = scope.sdks.plan(sdk);
    let found = plan.resources.binary_search_by(|item| item.token.cmp(token)).map(|index| (sdk, index));
    found.map_err(|_| misfit(at, format!("the provider `{}` has no `{token}`", plan.package.name)))
}

pub fn provider(scope: &mut Scope<'_>, block: &hcl::Block) -> Checked<Expr> {
    let (name, alias) = (block.label(0), block.alias());
    let sdk = sdk(scope, name, block.at)?;
    if scope.sdks.plan(sdk).package.name != name {
        return Err(block.at.fault(format!("its crate does not know this provider as `{name}`")));
    }
    let is_odd = |name: &&str| block.attributes.get(name).is_some() && (*name != "alias" || alias.is_none());
    if let Some(odd) = ["alias", "for_each", "version"].into_iter().find(is_odd) {
        return Err(block.at.fault(format!("this `{odd}` has no typed form in a provider")));
    }
    let id = find(scope, sdk, &block.token(), block.at)?;
    let arguments = arguments::body(scope, (sdk, scope.sdks.resource(id).inputs), block, &["alias"])?;
    let op = if alias.is_some() { Op::from(Block::Alias(id)) } else { Request::Create(id).into() };
    let operands = [Expr::text(alias.unwrap_or_default()), arguments, settings(Settings::Resource, [])];
    Ok(Expr::new(op, operands, Ty::Resource(id)))
}

pub fn resource(scope: &mut Scope<'_>, block: &hcl::Block) -> Checked<Expr> {
    meta::repeated(scope, block, |scope| {
        let (ty, label) = (block.label(0), Expr::text(block.label(1)));
        let implied = ty.split('_').next().unwrap_or_default();
        let named = block.attributes.get("provider").map(text).transpose()?;
        let provider = named.as_deref().and_then(|name| name.split(['.', '[']).next()).unwrap_or(implied);
        let mut rest = Vec::new();
        let typed = |scope: &mut Scope<'_>| {
            let id = find(scope, sdk(scope, provider, block.at)?, &block.token(), block.at)?;
            let (arguments, misfits) =
                arguments::body_that_fits(scope, (id.0, scope.sdks.resource(id).inputs), block, META)?;
            rest = untyped::settings(scope, &misfits, "argument")?;
            Ok(Expr::new(Request::Create(id), [label.clone(), arguments], Ty::Resource(id)))
        };
        let untyped = |scope: &mut Scope<'_>| {
            let kind = ["resource", "data"].into_iter().find(|kind| *kind == block.keyword);
            let kind = kind.ok_or_else(|| block.at.fault(format!("`{ty}` is ephemeral, and has no typed form")))?;
            Ok(add(kind, [Expr::text(ty), label.clone(), untyped::body(scope, block, META)?], Ty::UntypedResource))
        };
        // The engine's own provider has no crate.
        let mut added = if provider == "terraform" { untyped(scope) } else { or_untyped(scope, typed, untyped) }?;

        let own = scope.new_variable("instance");
        let itself = Expr::variable(&own, added.ty.clone());
        let mut options = options(scope, block, &itself)?;
        options.extend(rest);
        if let Ty::Resource((sdk, _)) = added.ty {
            // The runtime would name the provider as its crate does.
            if named.is_none() && scope.sdks.plan(sdk).package.name != provider {
                options.push(setting("provider", &Comments::default(), [Expr::text(provider)]));
            }
            let is_early = options.iter().all(|option| option.uses(&own) == 0);
            added
                .operands
                .push(settings(Settings::Resource, if is_early { std::mem::take(&mut options) } else { vec![] }));
        }
        if options.is_empty() {
            return Ok(added);
        }
        options.insert(0, itself.clone().then(Block::Address, Ty::Options));
        let ty = added.ty.clone();
        Ok(Expr::new(Block::Let(own), [added, Expr::new(Block::Edit, options, Ty::Null), itself], ty))
    })
}

/// The settings for a resource's meta-arguments, in which `itself` is `self`.
fn options(scope: &mut Scope<'_>, block: &hcl::Block, itself: &Expr) -> Checked<Vec<Expr>> {
    let mut options = Vec::new();
    if let Some(field) = block.attributes.field("provider") {
        options.push(setting("provider", &field.comments, [meta::provider(scope, &field.value)?]));
    }
    options.extend(meta::depends_on(scope, block)?);
    if let Some(odd) =
        ["connection", "lifecycle", "provisioner"].into_iter().find_map(|name| block.attributes.field(name))
    {
        return Err(odd.key.at.fault("this is a block, and is written as an attribute"));
    }
    let own = block.address().unwrap_or_default();
    let by_address = if block.attributes.field("count").or(block.attributes.field("for_each")).is_some() {
        raw(&own)
    } else {
        itself.clone()
    };
    let bindings = vec![("self".to_owned(), Binding::Value(itself.clone())), (own, Binding::Value(by_address))];
    scope.with_bound(bindings, |scope| {
        for inner in &block.blocks {
            match &*inner.keyword {
                "lifecycle" => lifecycle(scope, inner, &itself.ty, &mut options)?,
                "connection" => {
                    options.push(setting("connection", &inner.comments, [untyped::body(scope, inner, &[])?]))
                }
                "provisioner" => {
                    let body = untyped::body_at(scope, inner, &["resource", "provisioner"], &[])?;
                    options.push(setting("provisioner", &inner.comments, [Expr::text(inner.label(0)), body]));
                }
                _ => {}
            }
        }
        Ok(options)
    })
}

fn lifecycle(scope: &mut Scope<'_>, block: &hcl::Block, ty: &Ty, options: &mut Vec<Expr>) -> Checked<()> {
    for field in block.attributes.iter() {
        let (name, source) = (field.name().unwrap_or_default(), &field.value);
        let mut set = |name, arguments: Vec<Expr>| options.push(setting(name, &field.comments, arguments));
        match (name, flag(source), &source.kind) {
            ("create_before_destroy", Ok(true), _) => set("create_before_destroy", vec![]),
            ("prevent_destroy", Ok(true), _) => set("prevent_destroy", vec![]),
            ("create_before_destroy" | "prevent_destroy", Ok(false), _) => {}
            ("ignore_changes", _, ExprKind::List(paths)) if paths.is_empty() => {}
            ("ignore_changes", _, ExprKind::List(paths)) => {
                let texts = types::list(paths.iter().map(|path| text(path).map(Expr::text)).collect::<Checked<_>>()?);
                match paths.iter().try_for_each(|path| has_path(scope, ty, path)) {
                    Ok(()) => set("ignore_changes", vec![texts]),
                    // The runtime would refuse it.
                    Err(fault) => {
                        note(scope, fault)?;
                        set("argument", in_lifecycle(name, texts));
                    }
                }
            }
            ("ignore_changes", ..) if text(source)? == "all" => set("ignore_all_changes", vec![]),
            ("replace_triggered_by", _, ExprKind::List(triggers)) => {
                for trigger in triggers {
                    meta::declared(scope, trigger)?;
                    let typed = access::address(trigger).map(|_| value(scope, trigger)).transpose()?.filter(is_path);
                    set("replace_triggered_by", vec![typed.map_or_else(|| text(trigger).map(Expr::text), Ok)?]);
                }
            }
            _ => set("argument", in_lifecycle(name, value(scope, source)?)),
        }
    }
    for inner in &block.blocks {
        let name = ["precondition", "postcondition"].into_iter().find(|name| *name == inner.keyword);
        let name =
            name.ok_or_else(|| inner.at.fault(format!("`{}` has no typed form in `lifecycle`", inner.keyword)))?;
        options.push(setting(name, &inner.comments, meta::condition(scope, inner)?));
    }
    Ok(())
}

/// The arguments that write an attribute of `lifecycle` as it is.
fn in_lifecycle(name: &str, value: Expr) -> Vec<Expr> {
    vec![Expr::text("lifecycle"), types::map(vec![untyped::entry(name, &Comments::default(), value)])]
}

fn has_path(scope: &Scope<'_>, resource: &Ty, path: &tree::Expr) -> Checked<()> {
    let Ty::Resource(id) = *resource else { return Ok(()) };
    let within = |object| arguments::has_path(scope, (id.0, object), path);
    let resource = scope.sdks.resource(id);
    // What only the provider sets is no input.
    let is_read_only = |name| scope.sdks.plan(id.0)[resource.inputs].field(name).is_none();
    match &path.traversal().0.kind {
        ExprKind::Variable(name) if is_read_only(name) => within(resource.outputs),
        _ => within(resource.inputs),
    }
}

/// Whether it is one resource, or a plain attribute of one.
fn is_path(value: &Expr) -> bool {
    let resource = if let Op::Property(_) = value.op { &value.operands[0] } else { value };
    matches!(resource.op, Op::Variable(_)) && matches!(resource.ty, Ty::Resource(_) | Ty::UntypedResource)
}

pub fn check(scope: &mut Scope<'_>, block: &hcl::Block) -> Checked<Expr> {
    only(block, &["assert", "data"])?;
    let assertions = |scope: &mut Scope<'_>| {
        let mut operands = Vec::new();
        for assertion in block.all("assert") {
            match meta::condition(scope, assertion)? {
                first if operands.is_empty() => operands.extend(first),
                next => operands.push(setting("and", &assertion.comments, next)),
            }
        }
        if operands.is_empty() {
            Err(block.at.fault("a check needs an `assert`"))
        } else {
            Ok(settings(Settings::Check, operands))
        }
    };
    let assertions = match &block.all("data").collect::<Vec<_>>()[..] {
        [] => assertions(scope)?,
        [data] => {
            let (added, variable) = (resource(scope, data)?, scope.new_variable(items::loop_name(data.label(1))));
            let binding =
                (data.address().unwrap_or_default(), Binding::Value(Expr::variable(&variable, added.ty.clone())));
            Expr::new(Block::Let(variable), [added, scope.with_bound(vec![binding], assertions)?], Ty::Options)
        }
        [_, second, ..] => return Err(second.at.fault("a check has at most one data source")),
    };
    Ok(Expr::new(Block::Check, [Expr::text(block.label(0)), assertions], Ty::Null))
}
