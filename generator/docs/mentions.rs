//! Finds the item or property that a description names, in whichever language's spelling.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use super::Item;
use crate::model::ItemName;
use crate::plan::{Direction, Field, Object, Placement, Plan, Resource, Role, Ty};
use crate::prose::Mention;

/// Pulumi packages whose Terraform original, which their descriptions still name, is called something else.
const TERRAFORM_NAMES: &[(&str, &str)] = &[("azure", "azurerm"), ("gcp", "google")];

/// An object with more fields than this gets an index.
const WIDE: usize = 64;

pub enum Named<'p, 'a> {
    Item(Item<'p>),
    Field(&'p Object<'a>, &'p Field<'a>),
}

pub struct Mentions<'p, 'a> {
    plan: &'p Plan<'a>,
    /// Tokens by module and name, squashed. `None` stands for several.
    items: HashMap<String, Option<&'a str>>,
    /// For each object that is too wide to search, by token and role: the index of each field by its squashed name.
    fields: HashMap<(&'a str, Role), HashMap<String, usize>>,
}

impl<'p, 'a> Mentions<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>) -> Self {
        let resources = plan.resources.iter().map(|item| (item.token, &item.model.name));
        let functions = plan.functions.iter().map(|item| (item.token, &item.model.name));
        let mut items = HashMap::new();
        // Terraform's prose says `google_x` for the resource and for the data source, and mostly means the former.
        for (token, ItemName { module, name }) in
            resources.chain(functions).filter(|(token, ..)| !token.starts_with("data."))
        {
            let key = module.iter().chain([name]).flat_map(|part| squashed(part)).collect();
            items.entry(key).and_modify(|found| *found = None).or_insert(Some(token));
        }
        let wide = plan.objects.iter().filter(|object| object.fields.len() > WIDE).map(|object| {
            let fields = object.fields.iter().enumerate().rev();
            (
                (object.token, object.role),
                fields.map(|(index, field)| (squashed(field.wire()).collect(), index)).collect(),
            )
        });
        Self { plan, items, fields: wide.collect() }
    }

    /// A property of an object in `scope`, or an item that is named with its module or package.
    pub fn find<'s>(&'s self, mention: Mention<'_>, scope: &[&'s Object<'s>]) -> Option<Named<'s, 's>> {
        match mention {
            Mention::Ref(target) => self.reference(target),
            Mention::Name(name) => {
                let field = scope.iter().find_map(|object| Some(Named::Field(object, self.field(object, name)?)));
                field.or_else(|| self.item(self.token(name)?).map(Named::Item))
            }
        }
    }

    /// Like [`find`](Self::find), for an item's own description, where a bare name may be another item of its module.
    /// In a property's description, such a name is as likely to be a value.
    pub fn on_page<'s>(
        &'s self,
        mention: Mention<'_>,
        scope: &[&'s Object<'s>],
        placement: Option<&Placement>,
    ) -> Option<Named<'s, 's>> {
        self.find(mention, scope).or_else(|| {
            let Mention::Name(name) = mention else { return None };
            let item = self.item(self.squashed(&format!("{}{name}", placement?.module))?)?;
            (item.path().name == name || name.starts_with("get")).then_some(Named::Item(item))
        })
    }

    /// The resource that `name` stands for.
    pub fn resource(&self, name: &str) -> Option<&'p Resource<'a>> {
        self.plan.resource(self.token(name)?)
    }

    /// The token for `compute.Network`, `gcp.compute.getNetwork`, `gcp:compute:Network`, `google_compute_network`, or a token.
    fn token<'n>(&'n self, name: &'n str) -> Option<&'n str> {
        let (first, rest) = name.split_once(['.', ':', '_'])?;
        if self.item(name).is_some() {
            return Some(name);
        }
        let package = self.plan.package.name.as_str();
        let last = name.rsplit(['.', ':']).next()?;
        let is_qualified = last != name && (last.starts_with(char::is_uppercase) || last.starts_with("get"));
        let is_terraform = last == name && name[first.len()..].starts_with('_');
        if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._:".contains(&byte)) {
            None
        } else if first == package || TERRAFORM_NAMES.contains(&(package, first)) {
            self.squashed(rest.strip_prefix("index:").unwrap_or(rest)).filter(|_| is_qualified || is_terraform)
        } else if is_qualified || rest.starts_with("get_") {
            self.squashed(name)
        } else {
            None
        }
    }

    /// The property that `name` stands for. A name that begins with a capital is a value or a type instead.
    fn field<'s>(&self, object: &'s Object<'s>, name: &str) -> Option<&'s Field<'s>> {
        let is_name = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let in_any_spelling = || match self.fields.get(&(object.token, object.role)) {
            Some(indexes) => object.fields.get(*indexes.get(&squashed(name).collect::<String>())?),
            None => object.fields.iter().find(|field| squashed(field.wire()).eq(squashed(name))),
        };
        is_name.then(|| object.field(name).or_else(in_any_spelling)).flatten()
    }

    fn squashed(&self, name: &str) -> Option<&'a str> {
        *self.items.get(&squashed(name).collect::<String>())?
    }

    fn item(&self, token: &str) -> Option<Item<'p>> {
        let resource = self.plan.resource(token).map(|item| Item::Resource(&item.path));
        resource.or_else(|| self.plan.function(token).map(|item| Item::Function(&item.path)))
    }

    /// `#/resources/TOKEN`, `#/functions/TOKEN`, `#/types/TOKEN` or `#/provider`, and a property of any of those.
    fn reference(&self, target: &str) -> Option<Named<'p, 'a>> {
        let plan = self.plan;
        let target = target.strip_prefix('#')?.trim_start_matches('/');
        let lists = ["/inputs/properties/", "/outputs/properties/", "/inputProperties/", "/properties/"];
        let property = lists.into_iter().find_map(|list| Some((list, target.rsplit_once(list)?)));
        let owner = property.map_or(target, |(_, (owner, _))| owner);
        let provider = format!("resources/pulumi:providers:{}", plan.package.name);
        let (section, token) = if owner == "provider" { &provider } else { owner }.split_once('/')?;
        let token = percent_decode_str(token).decode_utf8().ok()?;
        let is_input = property.is_some_and(|(list, _)| list.starts_with("/input"));
        let (item, object) = match section {
            "resources" => {
                let item = plan.resource(&token)?;
                (Item::Resource(&item.path), Some(if is_input { item.inputs } else { item.outputs }))
            }
            "functions" => {
                let item = plan.function(&token)?;
                let result = if let Some(Ty::Object(id)) = item.returns { Some(id) } else { None };
                (Item::Function(&item.path), if is_input { Some(item.inputs) } else { result })
            }
            _ => {
                let ty = plan.named_type(&token)?;
                let path = plan.path_of(ty, Direction::Output).or(plan.path_of(ty, Direction::Input))?;
                (Item::Type(path), if let Ty::Object(id) = ty { Some(*id) } else { None })
            }
        };
        let Some((_, (_, wire))) = property else { return Some(Named::Item(item)) };
        let object = &plan[object?];
        Some(Named::Field(object, object.field(&percent_decode_str(wire).decode_utf8().ok()?)?))
    }
}

/// A name's letters and digits in lower case, which are the same in every language's spelling of it.
fn squashed(name: &str) -> impl Iterator<Item = char> {
    name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase().into())
}
