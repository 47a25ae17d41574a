//! A Pulumi program and its components, read and parsed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};

use super::tree::{ExprKind, Fault, ItemKind, Origin, PackageBlock, Place, Program};
use super::{Module, package_of, pcl, with_deep_stack, yaml};
use crate::read;

/// Far above any real program. Reading recurses once for each level.
const MAX_COMPONENT_DEPTH: usize = 64;

/// Something that is wrong with a program, or that its owner should know of its translation.
#[derive(Debug, Clone, PartialEq)]
#[warn(missing_docs)]
pub struct Diagnostic {
    /// Otherwise it is a warning.
    pub is_error: bool,
    /// What is wrong.
    pub message: String,
    /// From the program's directory; empty if no file is to blame.
    pub file: String,
    /// Counted from 1; 0 for a whole file.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)
    }
}

/// The parsed files of a Pulumi program, and of the components that it uses.
#[warn(missing_docs)]
pub struct SourceFiles {
    /// The names that places refer to, from the program's directory.
    files: Vec<String>,
    /// Each component before those that use it, and the program itself last.
    pub(crate) modules: Vec<Module>,
}

#[warn(missing_docs)]
impl SourceFiles {
    /// Reads the `.pp` files in `directory`, and in the directories that its components name.
    pub fn directory(directory: &Path) -> Result<Self, Vec<Diagnostic>> {
        let mut reader = Reader { root: directory, source: Self::empty(), read: HashMap::new() };
        match reader.module(Path::new(""), 0, None) {
            Ok(_) => Ok(reader.source),
            Err(diagnostic) => Err(vec![diagnostic]),
        }
    }

    /// Parses a program that has no components, from its files by name.
    pub fn files(files: &BTreeMap<String, String>) -> Result<Self, Vec<Diagnostic>> {
        let mut source = Self::empty();
        let program =
            source.parse(files.iter().map(|(name, text)| (name.clone(), text.as_str()))).map_err(|one| vec![one])?;
        if let Some((_, at)) = component_directories(&program).next() {
            return Err(vec![source.error(at.fault("a component can only be read from a directory"))]);
        }
        source.modules.push(Module { name: String::new(), program, components: BTreeMap::new() });
        Ok(source)
    }

    /// Parses the YAML project `name`: its own file, and then the program's if that is another. `stacks` has each key
    /// that a stack sets, and whether that is a secret.
    pub(crate) fn yaml(
        files: &[(String, String)],
        name: &str,
        stacks: &BTreeMap<String, bool>,
    ) -> Result<Self, Diagnostic> {
        let mut source = Self { files: files.iter().map(|(name, _)| name.clone()).collect(), modules: Vec::new() };
        let texts: Vec<_> = files.iter().map(|(_, text)| text.as_str()).collect();
        let program = yaml::project(&texts, name, stacks).map_err(|fault| source.error(fault))?;
        source.modules.push(Module { name: String::new(), program, components: BTreeMap::new() });
        Ok(source)
    }

    /// Makes the program read a configuration value as a secret, which it may not say itself.
    pub fn mark_secret(&mut self, key: &str) {
        let items = self.modules.last_mut().into_iter().flat_map(|root| &mut root.program.items.0);
        for item in items.filter(|item| item.logical_name == key) {
            if let ItemKind::Config(config) = &mut item.kind {
                config.secret = true;
            }
        }
    }

    /// The packages that the program uses, each as its `package` block describes it or else by name alone.
    pub fn packages(&self) -> Vec<PackageBlock> {
        let programs = || self.modules.iter().map(|module| &module.program);
        let mut names = BTreeSet::new();
        for item in programs().flat_map(|program| program.items.iter()) {
            if let ItemKind::Resource(resource) = &item.kind
                && matches!(resource.origin, Origin::Managed | Origin::Read)
            {
                names.insert(package_of(&resource.token));
            }
            item.walk(&mut |_, expr, _| {
                if let ExprKind::Call { name, arguments, .. } = &expr.kind
                    && matches!(name.as_str(), "invoke" | "resourceExists")
                {
                    names.extend(arguments.first().and_then(|token| token.as_text()).map(package_of));
                }
            });
        }
        names.remove("pulumi");
        let package = |name: &str| {
            let is_for = |block: &&PackageBlock| {
                block.parameterization.as_ref().map_or(&block.name, |served| &served.name) == name
            };
            let block = programs().flat_map(|program| program.packages.iter()).find(is_for);
            block.cloned().unwrap_or_else(|| PackageBlock { name: name.to_owned(), ..PackageBlock::default() })
        };
        names.into_iter().map(package).collect()
    }

    fn empty() -> Self {
        Self { files: Vec::new(), modules: Vec::new() }
    }

    fn parse<'t>(&mut self, files: impl Iterator<Item = (String, &'t str)>) -> Result<Program, Diagnostic> {
        let mut program = Program::default();
        for (name, text) in files {
            self.files.push(name);
            with_deep_stack(|| pcl::read(text, self.files.len() - 1, &mut program))
                .map_err(|fault| self.error(fault))?;
        }
        Ok(program)
    }

    pub(crate) fn error(&self, Fault { at, message }: Fault) -> Diagnostic {
        let file = self.files.get(at.file).cloned().unwrap_or_default();
        Diagnostic { is_error: true, message, file, line: at.line, column: at.column }
    }
}

fn component_directories(program: &Program) -> impl Iterator<Item = (&str, Place)> {
    program.items.iter().filter_map(|item| match &item.kind {
        ItemKind::Resource(resource) if resource.origin == Origin::Component => {
            Some((resource.token.as_str(), item.at))
        }
        _ => None,
    })
}

struct Reader<'a> {
    root: &'a Path,
    source: SourceFiles,
    /// The module of each directory; `None` while it is being read.
    read: HashMap<PathBuf, Option<usize>>,
}

impl Reader<'_> {
    /// `directory` is relative to the root. `user` is the component block that names it.
    fn module(&mut self, directory: &Path, depth: usize, user: Option<Place>) -> Result<usize, Diagnostic> {
        let path = self.root.join(directory);
        let refuse = |source: &SourceFiles, message: String| match user {
            Some(at) => source.error(at.fault(message)),
            None => Diagnostic { is_error: true, message, file: path.display().to_string(), line: 0, column: 0 },
        };
        let real = read::real_path(&path).map_err(|error| refuse(&self.source, error.to_string()))?;
        match self.read.get(&real) {
            Some(Some(module)) => return Ok(*module),
            Some(None) => return Err(refuse(&self.source, "this component contains itself".to_owned())),
            None if depth > MAX_COMPONENT_DEPTH => {
                return Err(refuse(
                    &self.source,
                    format!("components are nested more than {MAX_COMPONENT_DEPTH} deep"),
                ));
            }
            None => self.read.insert(real.clone(), None),
        };
        let files = read::texts_in(&path, "pp").map_err(|error| refuse(&self.source, error.to_string()))?;
        if files.is_empty() {
            return Err(refuse(&self.source, format!("{} holds no `.pp` file", path.display())));
        }
        let named = files.iter().map(|(name, text)| (directory.join(name).display().to_string(), text.as_str()));
        let program = self.source.parse(named)?;
        let mut components = BTreeMap::new();
        for (given, at) in component_directories(&program) {
            let inner = directory.join(given.trim_start_matches("./"));
            components.insert(given.to_owned(), self.module(&inner, depth + 1, Some(at))?);
        }
        let name = directory.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy().into_owned();
        self.source.modules.push(Module { name, program, components });
        self.read.insert(real, Some(self.source.modules.len() - 1));
        Ok(self.source.modules.len() - 1)
    }
}
