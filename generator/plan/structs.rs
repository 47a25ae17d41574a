//! Gives each object type the structs that it needs: one for arguments if it is written, one for outputs if it is read.

use foldhash::HashSet;

use super::catalog::{Catalogs, args_name};
use super::{Direction, Object, ObjectId, Path, Plan, Role, Ty, names};
use crate::model::Engine;

pub(super) fn assign<'a>(plan: &mut Plan<'a>, catalogs: &mut Catalogs<'a>) {
    adopt_foreign_structs(plan);
    let needed = needed(plan);
    for (index, object) in plan.objects.iter_mut().enumerate() {
        let catalog = catalogs.get_mut(object.package).expect("every object's package is catalogued");
        let lacks = |direction| {
            object.role == Role::Type
                && object.path(direction).is_none()
                && needed.contains(&(ObjectId(index), direction))
        };
        let (args, output) = (lacks(Direction::Input), lacks(Direction::Output));
        if args || output {
            let path = catalog.named_type(object.token);
            object.args = object.args.take().or_else(|| args.then(|| path.sibling(args_name(&path))));
            object.output = object.output.take().or(output.then_some(path));
        }
        if let Some(output) = object.output.as_ref().filter(|output| output.is_local()) {
            let name = format!("{}Fields", names::stem(&output.name));
            object.projection = Some(catalog.derive_path(output.sibling(name)));
        }
    }
}

/// Another package's type keeps the structs that its own crate has. This crate supplies only what that one lacks.
fn adopt_foreign_structs(plan: &mut Plan<'_>) {
    for object in &mut plan.objects {
        if let Some(theirs) = original(&plan.dependencies, object) {
            object.args = theirs.args.as_ref().map(Path::as_foreign);
            object.output = theirs.output.as_ref().map(Path::as_foreign);
            object.projection = theirs.projection.as_ref().map(Path::as_foreign);
            object.rules = theirs.rules.as_ref().map(Path::as_foreign);
        }
    }
}

/// `object` as the plan of its own package has it, if that is another package and keeps it.
fn original<'p, 'a>(dependencies: &'p [Plan<'a>], object: &Object<'_>) -> Option<&'p Object<'a>> {
    let plan = dependencies.iter().find(|plan| plan.package.name == object.package)?;
    if let Ty::Object(id) = plan.named_type(object.token)? { Some(&plan[*id]) } else { None }
}

/// The structs that the crate's items write or read, at any depth.
fn needed(plan: &Plan<'_>) -> HashSet<(ObjectId, Direction)> {
    let mut roots = Vec::new();
    for (index, object) in plan.objects.iter().enumerate() {
        match object.role {
            // Terraform's arguments can be referred to as well, and the type for reading holds the table that both use.
            Role::Type if plan.package.engine == Engine::Terraform => {
                roots.push((Ty::Object(ObjectId(index)), Direction::Output))
            }
            Role::Type => {}
            Role::ResourceInputs | Role::ResourceState | Role::FunctionInputs => {
                roots.push((Ty::Object(ObjectId(index)), Direction::Input))
            }
            Role::ResourceOutputs | Role::FunctionResult | Role::Config => {
                roots.push((Ty::Object(ObjectId(index)), Direction::Output))
            }
        }
    }
    roots.extend(plan.callables().filter_map(|function| Some((function.returns.clone()?, Direction::Output))));
    let mut needed = HashSet::default();
    spread(plan, roots, &mut needed);

    // A union is one enum for reading and writing, and a type that its own package never uses is there for other packages.
    let members = plan.unions.iter().filter(|union| union.path.is_local()).flat_map(|union| &union.members);
    let both = |ty: &Ty| [(ty.clone(), Direction::Input), (ty.clone(), Direction::Output)];
    spread(plan, members.flat_map(|member| both(&member.ty)).collect(), &mut needed);
    let is_used = |id| needed.contains(&(id, Direction::Input)) || needed.contains(&(id, Direction::Output));
    let unused =
        plan.types.values().filter(|ty| matches!(ty, Ty::Object(id) if !is_used(*id))).flat_map(both).collect();
    spread(plan, unused, &mut needed);
    needed
}

/// Adds `roots` to `needed`, and the objects within them. Another crate has what its own structs need.
fn spread(plan: &Plan<'_>, roots: Vec<(Ty, Direction)>, needed: &mut HashSet<(ObjectId, Direction)>) {
    let mut objects = Vec::new();
    let mut add = |ty: &Ty, direction, objects: &mut Vec<_>| {
        ty.each_leaf(&mut |leaf| match leaf {
            Ty::Object(id) if needed.insert((*id, direction)) => objects.push((*id, direction)),
            _ => {}
        });
    };
    roots.into_iter().for_each(|(ty, direction)| add(&ty, direction, &mut objects));
    while let Some((id, direction)) = objects.pop() {
        if plan[id].path(direction).is_none_or(Path::is_local) {
            plan[id].fields_for(direction).for_each(|field| add(&field.ty, direction, &mut objects));
        }
    }
}
