//! The syntax of `$ref`: a URL, not a JSON pointer.

use std::borrow::Cow;

use crate::model::Type;

/// What a `$ref` says, before anything is looked up.
#[derive(Debug, PartialEq)]
pub enum Reference<'a> {
    Builtin(Type),
    Item { package: Option<(&'a str, semver::Version)>, target: Target<'a> },
}

#[derive(Debug, PartialEq)]
pub enum Target<'a> {
    Type(Cow<'a, str>),
    Resource(Cow<'a, str>),
    Provider,
}

/// Parses a `$ref`, or returns `None` if it has none of the known forms.
pub fn parse(text: &str) -> Option<Reference<'_>> {
    let (document, fragment) = text.split_once('#')?;
    let fragment = fragment.strip_prefix('/').unwrap_or(fragment);
    if document == "pulumi.json" {
        return Some(Reference::Builtin(match fragment {
            "Any" | "Json" => Type::Any,
            "Asset" => Type::Asset,
            "Archive" => Type::Archive,
            _ => return None,
        }));
    }
    let package = if document.is_empty() { None } else { Some(package(document)?) };
    let decode = |token| percent_encoding::percent_decode_str(token).decode_utf8().ok();
    let target = match fragment.split_once('/') {
        Some(("types", token)) => Target::Type(decode(token)?),
        Some(("resources", token)) => Target::Resource(decode(token)?),
        None if fragment == "provider" => Target::Provider,
        _ => return None,
    };
    Some(Reference::Item { package, target })
}

/// The name and version in `[anything/]NAME/vVERSION/schema.json`.
fn package(document: &str) -> Option<(&str, semver::Version)> {
    let mut segments = document.strip_suffix("/schema.json")?.rsplit('/');
    let version = crate::read::version(segments.next()?).ok()?;
    Some((segments.next().filter(|name| !name.is_empty())?, version))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn local(target: Target<'_>) -> Option<Reference<'_>> {
        Some(Reference::Item { package: None, target })
    }

    #[test]
    fn tokens_are_percent_decoded_and_nothing_else() {
        for text in ["#/types/p:a%2Fb:C+~1", "#/types/p:a/b:C+~1", "#types/p:a%2fb:C+~1"] {
            assert_eq!(parse(text), local(Target::Type("p:a/b:C+~1".into())), "{text}");
        }
        assert_eq!(parse("#/provider"), local(Target::Provider));
    }

    #[test]
    fn only_the_name_and_version_of_another_package_count() {
        for document in ["tls/v4.10.0", "/tls/v4.10.0", "https://example.com/x/tls/v4.10.0"] {
            let package = Some(("tls", semver::Version::new(4, 10, 0)));
            let expected = Reference::Item { package, target: Target::Resource("tls::Key".into()) };
            assert_eq!(parse(&format!("{document}/schema.json#/resources/tls::Key")), Some(expected));
        }
    }

    #[test]
    fn other_forms_are_refused() {
        for text in ["", "#", "#/things/a", "pulumi.json#/Thing", "/v1.0.0/schema.json#/provider", "#/types/%ff"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
