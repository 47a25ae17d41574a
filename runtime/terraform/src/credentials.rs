//! Credentials in settings that no schema describes: those of a backend, a connection, a remote state or a module's source.

use crate::error::{Error, Result};
use crate::shape::Shape;
use crate::value::{Node, Value};

/// These names are secrets in such settings, at any depth.
pub(crate) static CREDENTIALS: Shape = Shape {
    secret: &[
        "Authorization",
        "access_key",
        "access_token",
        "bastion_password",
        "bastion_private_key",
        "client_certificate",
        "client_certificate_password",
        "client_key",
        "client_private_key_pem",
        "client_secret",
        "conn_str",
        "credentials",
        "encryption_key",
        "http_auth",
        "oidc_request_token",
        "oidc_token",
        "password",
        "private_key",
        "private_key_password",
        "proxy_user_password",
        "sas_token",
        "secret_key",
        "security_token",
        "sse_customer_key",
        "token",
        "web_identity_token",
    ],
    ..Shape::EMPTY
};

/// Refuses a credential that is a literal within the setting `name` of a backend or `cloud`.
///
/// It cannot go to the file of secrets, since Terraform evaluates no lookup there.
pub(crate) fn check_none_in_backend(name: &str, value: &Value) -> Result<()> {
    match (value.node(), value.fields()) {
        (_, Some(fields)) => fields.iter().try_for_each(|(name, value)| check_none_in_backend(name, value)),
        (Node::List(items), _) => return items.iter().try_for_each(|item| check_none_in_backend(name, item)),
        (Node::String(text), _) if is_credential(name, text) => Err(Error::new(
            "is a credential, and the `.tf.json` file would hold it in the clear: give it by the environment, or to \
             `init` by `-backend-config`",
        )),
        _ => Ok(()),
    }
    .map_err(|error| error.at(name))
}

/// Refuses a credential in a module's `source`, which takes no lookup either.
pub(crate) fn check_none_in_source(source: &str) -> Result<()> {
    let mut names = source.split(['?', '&']).skip(1).filter_map(|pair| Some(pair.split_once('=')?.0));
    if is_url_with_password(source)
        || names.any(|it| matches!(it, "sshkey" | "aws_access_key_secret" | "aws_access_token"))
    {
        return Err(Error::new(
            "has a credential, and the `.tf.json` file would hold it in the clear: give it to the engine by git's \
             credential helper, `.netrc` or the environment",
        ));
    }
    Ok(())
}

fn is_url_with_password(text: &str) -> bool {
    let authority = text.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    authority.and_then(|it| it.rsplit_once('@')).is_some_and(|(user, _)| user.contains(':'))
}

fn is_credential(name: &str, text: &str) -> bool {
    is_url_with_password(text)
        || match name {
            // Google's key, or else the path to it.
            "credentials" => text.contains('{'),
            "conn_str" => text.replace(' ', "").contains("password="),
            _ => !text.is_empty() && CREDENTIALS.is_secret(name),
        }
}
