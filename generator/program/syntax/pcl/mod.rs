//! The front end for PCL, the language in which Pulumi hands over programs to convert.

mod settings;

use hcl_edit::Decorate;
use hcl_edit::structure::{Block, Body, Structure};

use super::native::{File, comments_around};
use super::tree::{Comments, Fault, Fields, Hook, Item, ItemKind, Origin, Place, Program, Resource};

/// Adds the declarations in `text` to `program`. Places in it get `file` as their index.
pub fn read(text: &str, file: usize, program: &mut Program) -> Result<(), Fault> {
    let file = File::new(text, file);
    let body = file.body()?;
    program.invokes_by_position = true;
    for structure in body.iter() {
        let (comments, at) = (comments_around(structure.decor()), file.place(structure));
        match structure {
            Structure::Attribute(local) => {
                let field = file.attribute(local)?;
                program.items.0.push(Item::new(local.key.as_str(), ItemKind::Local(field.value), field.comments, at));
            }
            Structure::Block(block) if block.ident.as_str() == "package" => {
                let (fields, parameterization) = file.fields(&block.body, "parameterization")?;
                let package =
                    settings::package(block.labels.first().map(|label| label.as_str()), fields, parameterization, at)?;
                if !program.packages.contains(&package) {
                    program.packages.0.push(package);
                }
            }
            Structure::Block(block) => program.items.0.extend(file.item(block, comments, at)?),
        }
    }
    program.closing.0.extend(comments_around(body.decor()).0);
    Ok(())
}

impl File {
    /// The attributes of `body`, and those of the one kind of block that it may hold.
    fn fields(&self, body: &Body, inner: &str) -> Result<(Fields, Fields), Fault> {
        let (mut fields, mut nested) = (Fields::default(), Fields::default());
        for structure in body.iter() {
            let at = self.place(structure);
            match structure {
                Structure::Attribute(attribute) => fields.0.push(self.attribute(attribute)?),
                Structure::Block(block) if block.ident.as_str() == inner => {
                    let mut settings = self.fields(&block.body, "")?.0.0;
                    if let Some(first) = settings.first_mut() {
                        first.comments.0.splice(..0, comments_around(structure.decor()).0);
                    }
                    nested.0.extend(settings);
                }
                Structure::Block(block) => {
                    return Err(at.fault(format!("a `{}` block has no meaning here", block.ident.as_str())));
                }
            }
        }
        Ok((fields, nested))
    }

    fn item(&self, block: &Block, mut notes: Comments, at: Place) -> Result<Option<Item>, Fault> {
        let keyword = block.ident.as_str();
        let has_options = matches!(keyword, "resource" | "read" | "component");
        let (mut fields, options) = self.fields(&block.body, if has_options { "options" } else { "" })?;
        notes.0.extend(comments_around(block.body.decor()).0);
        if !has_options {
            notes.0.extend(fields.iter().flat_map(|field| field.comments.0.clone()));
        }
        let logical_name = settings::text(&mut fields, "__logicalName")?;
        let resource = |origin, token: &str, fields: &mut Fields| {
            let inputs = std::mem::take(fields);
            ItemKind::Resource(Resource { origin, token: token.to_owned(), inputs, options })
        };
        let labels: Vec<&str> = block.labels.iter().map(|label| label.as_str()).collect();
        let (name, kind) = match (keyword, &labels[..]) {
            ("resource", [name, token]) => (*name, resource(Origin::Managed, token, &mut fields)),
            ("read", [name, token]) => (*name, resource(Origin::Read, token, &mut fields)),
            ("component", [name, directory]) => (*name, resource(Origin::Component, directory, &mut fields)),
            ("component", [name]) => {
                let token = settings::text(&mut fields, "token")?;
                let token = token.ok_or_else(|| at.fault("a component needs a directory or a `token`"))?;
                (*name, resource(Origin::Marker, &token, &mut fields))
            }
            ("config", [name, ty @ ..]) if ty.len() < 2 => {
                let description = settings::text(&mut fields, "description")?.unwrap_or_default();
                notes.0.extend(description.lines().map(str::to_owned));
                (*name, ItemKind::Config(settings::config(ty.first().copied(), &mut fields, at)?))
            }
            ("output", [name] | [name, _]) => {
                (*name, ItemKind::Output(fields.take("value").ok_or_else(|| at.fault("an output needs a `value`"))?))
            }
            ("hook", [kind @ ("resource" | "error"), name]) => {
                (*name, ItemKind::Hook(Hook { on_error: *kind == "error", settings: std::mem::take(&mut fields) }))
            }
            ("pulumi", []) => match fields.take("requiredVersionRange") {
                Some(range) => ("", ItemKind::RequiredVersion(range)),
                None => return settings::none_left(&fields).map(|()| None),
            },
            ("resource" | "read" | "component" | "config" | "output" | "hook" | "pulumi", _) => {
                return Err(at.fault(format!("this `{keyword}` block has the wrong labels")));
            }
            _ => return Err(at.fault(format!("PCL has no `{keyword}` block"))),
        };
        settings::none_left(&fields)?;
        let item = Item::new(name, kind, notes, at);
        Ok(Some(Item { logical_name: logical_name.unwrap_or_else(|| name.to_owned()), ..item }))
    }
}
