//! The Rust that a program becomes: a small syntax tree, and its layout.
//!
//! `syn` has no place for comments or blank lines, and `prettyplease` does not lay out macro calls, so a translation
//! that is meant to be read has a tree of its own. Text from the source enters it only through [`literal`].

mod layout;
pub mod literal;

pub use layout::statements as lay_out;

/// An expression.
#[derive(Debug, Clone, PartialEq)]
pub enum Code {
    /// A literal or a path, with the variables that it mentions.
    Atom(String, Vec<String>),
    /// Items between an opening such as `f(` or `vec![`, and the matching bracket.
    Group(String, Vec<Code>),
    Chain(Box<Code>, Vec<Link>),
    Prefix(&'static str, Box<Code>),
    Infix(Box<Code>, &'static str, Box<Code>),
    /// `move |parameters|`, the names that those bind, and the body.
    Closure(String, Vec<String>, Box<Code>),
    If(Box<[Code; 3]>),
    Block(Vec<Statement>),
    /// An item of a group with comments above it.
    Commented(Vec<String>, Box<Code>),
}

/// What follows an expression.
#[derive(Debug, Clone, PartialEq)]
pub enum Link {
    /// A method call, which is a [`Code::Group`], perhaps commented.
    Call(Code),
    Field(String),
    Index(Code),
    /// `()`, after a closure.
    Run,
    Try,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Statement {
    Blank,
    Comment(String),
    /// A name, perhaps its type, and the value.
    Let(String, Option<String>, Code),
    /// An expression with a semicolon.
    Do(Code),
    /// The value of a block.
    Tail(Code),
    /// A heading such as `for x in` or `if`, the expression that ends it, and the body.
    Control(String, Option<Code>, Vec<Statement>),
}

impl Code {
    pub fn is_literal(&self) -> bool {
        matches!(self, Self::Atom(_, variables) if variables.is_empty())
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::Atom(text.into(), Vec::new())
    }

    pub fn variable(name: &str) -> Self {
        Self::Atom(name.to_owned(), vec![name.to_owned()])
    }

    pub fn text(text: &str) -> Self {
        Self::atom(literal::string(text))
    }

    pub fn call(function: impl Into<String>, arguments: impl Into<Vec<Code>>) -> Self {
        Self::Group(function.into() + "(", arguments.into())
    }

    pub fn array(items: impl Into<Vec<Code>>) -> Self {
        Self::Group("[".to_owned(), items.into())
    }

    pub fn tuple(items: impl Into<Vec<Code>>) -> Self {
        Self::call("", items)
    }

    /// A closure that borrows what it uses.
    pub fn closure(parameter: &str, body: Code) -> Self {
        Self::Closure(format!("|{parameter}|"), vec![parameter.to_owned()], Box::new(body))
    }

    /// A block, or just `value` if nothing comes before it.
    pub fn after(mut statements: Vec<Statement>, value: Code) -> Self {
        if statements.is_empty() {
            return value;
        }
        match value {
            Self::Block(rest) => statements.extend(rest),
            value => statements.push(Statement::Tail(value)),
        }
        Self::Block(statements)
    }

    pub fn commented(self, comments: &[String]) -> Self {
        if comments.is_empty() { self } else { Self::Commented(comments.to_vec(), Box::new(self)) }
    }

    pub fn link(self, link: Link) -> Self {
        match self {
            Self::Chain(root, mut links) => {
                links.push(link);
                Self::Chain(root, links)
            }
            // A method or a field dereferences by itself.
            Self::Prefix("&", operand) if !matches!(link, Link::Try) => operand.link(link),
            root => Self::Chain(Box::new(root.binding(u8::MAX)), vec![link]),
        }
    }

    pub fn method(self, name: impl Into<String>, arguments: impl Into<Vec<Code>>) -> Self {
        self.link(Link::Call(Self::call(name, arguments)))
    }

    pub fn field(self, name: &str) -> Self {
        self.link(Link::Field(name.to_owned()))
    }

    /// Takes off a call to `method` that ends it.
    pub fn without(mut self, method: &str) -> Self {
        if let Self::Chain(_, links) = &mut self {
            links.pop_if(|last| *last == Link::Call(Self::call(method, [])));
        }
        self
    }

    /// Adds `?`.
    pub fn tried(self) -> Self {
        self.link(Link::Try)
    }

    /// The `Result` whose `?` gives this expression.
    pub fn into_result(self) -> Self {
        match self {
            Self::Chain(root, mut links) if links.last() == Some(&Link::Try) => {
                links.pop();
                let result = if links.is_empty() { *root } else { Self::Chain(root, links) };
                if result.has_runtime_error() { result } else { Self::call("Ok", [result.tried()]) }
            }
            Self::Block(mut statements) => {
                if let Some(Statement::Tail(value)) = statements.pop_if(|last| matches!(last, Statement::Tail(_))) {
                    statements.push(Statement::Tail(value.into_result()));
                }
                Self::Block(statements)
            }
            value => Self::call("Ok", [value]),
        }
    }

    /// Whether this `Result` is known to hold the runtime's error, so that no `?` has to convert it.
    fn has_runtime_error(&self) -> bool {
        let Self::Chain(_, links) = self else { return false };
        matches!(links.last(), Some(Link::Call(Self::Group(name, _))) if name.starts_with("decode"))
    }

    pub fn prefix(operator: &'static str, operand: Code) -> Self {
        match (operator, operand) {
            ("*", Self::Prefix("&", operand)) | ("&", Self::Prefix("*", operand)) => *operand,
            (_, operand) => Self::Prefix(operator, Box::new(operand.binding(PREFIX))),
        }
    }

    pub fn infix(self, operator: &'static str, right: Code) -> Self {
        let strength = strength(operator);
        // Comparisons do not chain, and `x as i64 < y` would open a list of type arguments.
        let left = match self {
            _ if operator == "<" && self.ends_in_cast() => self.binding(u8::MAX),
            _ => self.binding(strength + u8::from(strength == COMPARISON)),
        };
        let right = if strength == 0 { right } else { right.binding(strength + 1) };
        Self::Infix(Box::new(left), operator, Box::new(right))
    }

    fn ends_in_cast(&self) -> bool {
        matches!(self, Self::Infix(_, operator, right) if *operator == "as" || right.ends_in_cast())
    }

    /// Adds parentheses if the expression holds together less strongly than `needed`.
    fn binding(self, needed: u8) -> Self {
        let own = match &self {
            Self::Infix(_, operator, _) => strength(operator),
            Self::Prefix(..) => PREFIX,
            Self::Atom(text, _) if text.starts_with('-') => PREFIX,
            Self::Closure(..) | Self::If(_) | Self::Block(_) => 0,
            _ => u8::MAX,
        };
        if own < needed { Self::tuple([self]) } else { self }
    }

    /// Visits the expressions directly inside this one.
    fn children<'a>(&'a self, visit: &mut dyn FnMut(&'a Code)) {
        match self {
            Self::Atom(..) => {}
            Self::Group(_, items) => items.iter().for_each(visit),
            Self::If(parts) => parts.iter().for_each(visit),
            Self::Prefix(_, inner) | Self::Closure(_, _, inner) | Self::Commented(_, inner) => visit(inner),
            Self::Infix(left, _, right) => [&**left, &**right].into_iter().for_each(visit),
            Self::Block(statements) => statements.iter().for_each(|statement| statement.children(visit)),
            Self::Chain(root, links) => {
                visit(root);
                for link in links {
                    if let Link::Call(inner) | Link::Index(inner) = link {
                        visit(inner);
                    }
                }
            }
        }
    }

    /// The number of expressions in it.
    pub fn size(&self) -> usize {
        let mut size = 1;
        self.children(&mut |child| size += child.size());
        size
    }

    /// Whether a `?` in it leaves the function or closure that it stands in.
    pub fn can_fail(&self) -> bool {
        let mut fails = matches!(self, Self::Chain(_, links) if links.contains(&Link::Try));
        if !matches!(self, Self::Closure(..)) {
            self.children(&mut |child| fails = fails || child.can_fail());
        }
        fails
    }

    /// Whether it reads the variable `name` of the scope that it stands in.
    pub fn uses(&self, name: &str) -> bool {
        match self {
            Self::Atom(_, variables) => variables.iter().any(|variable| variable == name),
            Self::Closure(_, bound, _) if bound.iter().any(|parameter| parameter == name) => false,
            _ => {
                let mut found = false;
                self.children(&mut |child| found = found || child.uses(name));
                found
            }
        }
    }

    /// Turns `name.clone()` into `name`, if that is the only use of a variable that this code owns.
    pub fn move_if_last_use(&mut self, name: &str) {
        fn count(code: &Code, name: &str) -> usize {
            let mut uses = usize::from(matches!(code, Code::Atom(..)) && code.uses(name));
            code.children(&mut |child| uses += count(child, name));
            uses
        }
        if count(self, name) == 1 {
            self.drop_clone(&Self::variable(name), &Link::Call(Self::call("clone", [])));
        }
    }

    /// Does not look into closures or blocks, which may run more than once.
    fn drop_clone(&mut self, variable: &Code, clone: &Link) {
        match self {
            Self::Chain(root, links) if **root == *variable && links.first() == Some(clone) => {
                links.remove(0);
                if links.is_empty() {
                    *self = variable.clone();
                }
            }
            Self::Chain(root, links) => {
                root.drop_clone(variable, clone);
                for link in links {
                    if let Link::Call(call) = link {
                        call.drop_clone(variable, clone);
                    }
                }
            }
            Self::Group(_, items) => items.iter_mut().for_each(|item| item.drop_clone(variable, clone)),
            Self::If(parts) => parts.iter_mut().for_each(|part| part.drop_clone(variable, clone)),
            _ => {}
        }
    }

    /// Collects every variable that is mentioned, whichever scope it belongs to.
    pub fn variables<'a>(&'a self, into: &mut std::collections::BTreeSet<&'a str>) {
        match self {
            Self::Atom(_, variables) => into.extend(variables.iter().map(String::as_str)),
            _ => self.children(&mut |child| child.variables(into)),
        }
    }
}

impl Statement {
    /// Whether a path in it begins with `prefix`.
    pub fn mentions(&self, prefix: &str) -> bool {
        fn search(code: &Code, prefix: &str, found: &mut bool) {
            if let Code::Atom(text, _) | Code::Group(text, _) | Code::Closure(text, ..) = code {
                *found |= !text.ends_with(['"', '#']) && text.contains(prefix);
            }
            code.children(&mut |child| search(child, prefix, found));
        }
        let mut found = false;
        self.children(&mut |code| search(code, prefix, &mut found));
        found
    }

    pub fn children<'a>(&'a self, visit: &mut dyn FnMut(&'a Code)) {
        match self {
            Self::Blank | Self::Comment(_) => {}
            Self::Let(_, _, value) | Self::Do(value) | Self::Tail(value) => visit(value),
            Self::Control(_, subject, body) => {
                subject.iter().for_each(&mut *visit);
                body.iter().for_each(|statement| statement.children(visit));
            }
        }
    }
}

const COMPARISON: u8 = 4;
const PREFIX: u8 = 8;

fn strength(operator: &str) -> u8 {
    match operator {
        "=>" | ":" => 0,
        ".." => 1,
        "||" => 2,
        "&&" => 3,
        "+" | "-" => 5,
        "*" | "/" | "%" => 6,
        "as" => 7,
        _ => COMPARISON,
    }
}
