//! Which provider serves a request. A wrong choice means another account or region, so none is guessed.

use std::sync::{Arc, Mutex};

use super::marshal::known_resources;
use super::{Feature, Run, Severity, method, token};
use crate::resource::State;
use crate::task::{self, Promise, lock};
use crate::typed::spec::{Package, Parameterization};
use crate::wire::messages::{self, RegisterPackageRequest, RegisterPackageResponse};
use crate::wire::protobuf::decode;
use crate::wire::special;
use crate::{Error, Map, Resource, Result, Value};

/// The options that resources and function calls have in common.
#[derive(Clone, Debug, Default)]
pub(crate) struct Routing {
    pub(crate) parent: Option<Value>,
    pub(crate) provider: Option<Value>,
    pub(crate) providers: Vec<Value>,
    pub(crate) depends_on: Vec<Value>,
    pub(crate) version: Option<String>,
    pub(crate) download_url: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Route {
    /// A reference to an explicit provider, or empty for the default one.
    pub(crate) provider: String,
    /// The providers that children inherit, by package.
    pub(crate) providers: Arc<Map<String>>,
    pub(crate) version: String,
    pub(crate) download_url: String,
    pub(crate) package_ref: String,
    /// A warning, if the options name providers and none is for the right package.
    pub(super) misdirected: Option<Box<str>>,
}

impl Routing {
    /// The `parent` option, or else the component or stack that the context belongs to.
    pub(super) async fn parent(&mut self, owner: Option<Resource>) -> Result<Option<Resource>> {
        match self.parent.take() {
            Some(parent) => Ok(known_resources(parent, "parent").await?.pop().or(owner)),
            None => Ok(owner),
        }
    }

    pub(super) async fn route(
        &mut self,
        run: &Arc<Run>,
        token: &str,
        package: Option<&'static Package>,
        parent: Option<&State>,
    ) -> Result<Route> {
        let mut route = Route::to_plugin(run, package, self.version.take(), self.download_url.take()).await?;
        if let Some(parent) = parent {
            route.providers = parent.route.providers.clone();
        }
        let mut given = Vec::new();
        // Later entries win, so `provider` beats `providers`, which beats the parent's.
        for option in std::mem::take(&mut self.providers).into_iter().chain(self.provider.take()) {
            for provider in known_resources(option, "provider").await? {
                let (name, reference) = provider_reference(&provider).await?;
                Arc::make_mut(&mut route.providers).insert(name.to_owned(), reference);
                given.push(name.to_owned());
            }
        }
        if !route.providers.is_empty() && !token.starts_with(token::PROVIDER_PREFIX) {
            let base = package.and_then(|package| package.parameterization.as_ref()).filter(|base| base.extension);
            let names = [package.map(|package| package.name), token.split(':').next(), base.map(|base| base.base_name)];
            let chosen = names.into_iter().flatten().find_map(|name| route.providers.get(name));
            route.provider = chosen.cloned().unwrap_or_default();
            if !given.is_empty() && !given.iter().any(|name| names.contains(&Some(name))) {
                let (own, given) = (names.into_iter().flatten().next().unwrap_or_default(), given.join("`, `"));
                let used = if route.provider.is_empty() { "the default one" } else { "its parent's" };
                let warning =
                    format!("its options name a provider for `{given}` but none for `{own}`, so it uses {used}");
                route.misdirected = Some(warning.into());
            }
        }
        Ok(route)
    }
}

/// The package that a provider serves, and how requests name it.
pub(super) async fn provider_reference(provider: &Resource) -> Result<(&str, String)> {
    let Some(package) = provider.token().strip_prefix(token::PROVIDER_PREFIX) else {
        return Err(Error::new(format_args!("{} is not a provider", provider.label())));
    };
    let state = provider.state().await?;
    Ok((package, format!("{}::{}", state.urn, state.id.as_deref().unwrap_or(special::UNKNOWN))))
}

impl Route {
    /// It is no error to name another package's provider, since programs share one set of options between packages.
    pub(super) fn warn_if_misdirected(&self, run: &Arc<Run>, label: &str) {
        if let Some(warning) = &self.misdirected {
            run.log(Severity::Warning, &format!("{label}: {warning}"), "");
        }
    }

    /// The route to a package's default provider.
    pub(super) async fn to_plugin(
        run: &Arc<Run>,
        package: Option<&'static Package>,
        version: Option<String>,
        download_url: Option<String>,
    ) -> Result<Self> {
        if let Some(package @ Package { parameterization: Some(base), .. }) = package {
            let package_ref = Result::clone((&*run.packages.reference(run, package, base)).await)?;
            return Ok(Self { package_ref, ..Self::default() });
        }
        let version = version.as_deref().or(package.and_then(|package| package.version)).unwrap_or_default();
        Ok(Self {
            // The engine parses versions strictly.
            version: version.strip_prefix('v').unwrap_or(version).to_owned(),
            download_url: download_url.or_else(|| Some(package?.download_url?.to_owned())).unwrap_or_default(),
            ..Self::default()
        })
    }
}

/// The references that this run's engine gave to parameterized packages.
#[derive(Default)]
pub(super) struct Packages(Mutex<Vec<(&'static Package, Arc<Reference>)>>);

type Reference = Promise<Result<String>>;

impl Packages {
    fn reference(&self, run: &Arc<Run>, package: &'static Package, base: &'static Parameterization) -> Arc<Reference> {
        let mut known = lock(&self.0);
        if let Some((_, reference)) = known.iter().find(|(other, _)| std::ptr::eq(*other, package)) {
            return reference.clone();
        }
        let reference = Arc::new(Promise::new());
        known.push((package, reference.clone()));
        drop(known);
        let (run, sink) = (run.clone(), reference.clone());
        task::spawn(async move { sink.set(register_package(&run, package, base).await) });
        reference
    }
}

async fn register_package(run: &Arc<Run>, package: &Package, base: &Parameterization) -> Result<String> {
    run.require(Feature::Parameterization, &format!("parameterization, which the package `{}` needs", package.name))?;
    let served = Some(messages::Parameterization {
        name: package.name.to_owned(),
        version: package.version.unwrap_or_default().to_owned(),
        value: base.parameter.to_vec(),
    });
    let (parameterization, extension) = if base.extension { (None, served) } else { (served, None) };
    let request = RegisterPackageRequest {
        name: base.base_name.to_owned(),
        version: base.base_version.to_owned(),
        download_url: package.download_url.unwrap_or_default().to_owned(),
        parameterization,
        extension,
    };
    let reply = run.call(method::REGISTER_PACKAGE, &request);
    Ok(decode::<RegisterPackageResponse>(&reply.await?)?.reference)
}
