//! Building `syn` expressions.
//!
//! Most are written with [`rust!`]. The few shapes that nearly all of a program consists of have constructors instead,
//! since parsing those again for thousands of examples would take longer than all the rest of generating a crate.
//! None adds parentheses: the printer does that by precedence.

use proc_macro2::{Ident, Span, TokenStream};
use syn::visit_mut::{self, VisitMut};
use syn::{AngleBracketedGenericArguments as Turbofish, Expr, Lit, Pat, Path, Stmt, Type, parse_quote};

use crate::program::print::stand_ins::{self, Mark};

/// A Rust expression.
pub struct Code(pub Expr);

/// An expression in the notation of `quote!`, as in `rust!([list, glue] #list.join(#glue))`. The [`Code`] variables in
/// the brackets are moved into it, once each, without being turned into tokens and parsed again.
macro_rules! rust {
    ([$($part:ident),*] $($tokens:tt)*) => {{
        #[allow(unused_mut, reason = "there may be no parts")]
        let mut parts = $crate::program::lower::code::Parts::default();
        $(let $part = parts.add($part);)*
        parts.fill(quote::quote!($($tokens)*))
    }};
}
pub(super) use rust;

/// The parts of a [`rust!`] expression, under the names that hold their places while it is parsed.
#[derive(Default)]
pub struct Parts(Vec<(Ident, Expr)>);

impl Parts {
    pub fn add(&mut self, part: Code) -> Ident {
        let name = ident(&format!("__{}", self.0.len()));
        self.0.push((name.clone(), part.0));
        name
    }

    pub fn fill(mut self, tokens: TokenStream) -> Code {
        let mut expr = syn::parse2(tokens).expect("`rust!` is given an expression");
        self.visit_expr_mut(&mut expr);
        Code(expr)
    }
}

impl VisitMut for Parts {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match self.0.iter().position(|(name, _)| matches!(expr, Expr::Path(it) if it.path.is_ident(name))) {
            Some(index) => *expr = self.0.swap_remove(index).1,
            None => visit_mut::visit_expr_mut(self, expr),
        }
    }

    /// The compiler warns of a block that only holds another.
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        visit_mut::visit_block_mut(self, block);
        let last = block.stmts.pop_if(|last| matches!(last, Stmt::Expr(Expr::Block(_), None)));
        if let Some(Stmt::Expr(Expr::Block(inner), _)) = last {
            block.stmts.extend(inner.block.stmts);
        }
    }
}

/// `name` may begin with `r#`.
pub fn ident(name: &str) -> Ident {
    let span = Span::call_site();
    name.strip_prefix("r#").map_or_else(|| Ident::new(name, span), |keyword| Ident::new_raw(keyword, span))
}

/// A path such as `std::fs::read`.
pub fn path(text: &str) -> Path {
    Path { leading_colon: None, segments: text.split("::").map(|name| syn::PathSegment::from(ident(name))).collect() }
}

/// `path::name`
pub fn member(mut path: Path, name: &str) -> Path {
    path.segments.push(ident(name).into());
    path
}

/// The pattern that binds `name`.
pub fn binding(name: Ident) -> Pat {
    Pat::Ident(syn::PatIdent { attrs: Vec::new(), by_ref: None, mutability: None, ident: name, subpat: None })
}

fn marked(mut path: Path, mark: Mark) -> Path {
    path.segments.last_mut().into_iter().for_each(|last| last.ident = mark.on(&last.ident));
    path
}

fn punctuated(items: impl IntoIterator<Item = Code>) -> syn::punctuated::Punctuated<Expr, syn::Token![,]> {
    items.into_iter().map(|item| item.0).collect()
}

/// The expression `$variant`, with no attributes and with the usual form of each of its `$token`s.
macro_rules! node {
    ($variant:ident $kind:ident { $($field:ident: $value:expr),* } $($token:ident)*) => {
        Code(Expr::$variant(syn::$kind { attrs: Vec::new(), $($field: $value,)* $($token: Default::default(),)* }))
    };
}

impl Code {
    pub fn path(path: impl Into<Path>) -> Self {
        node!(Path ExprPath { path: path.into() } qself)
    }

    /// A variable, or a path that needs no import.
    pub fn name(name: &str) -> Self {
        Self::path(path(name))
    }

    pub fn literal(literal: Lit) -> Self {
        node!(Lit ExprLit { lit: literal })
    }

    pub fn text(text: &str) -> Self {
        Self::literal(Lit::Verbatim(stand_ins::string(text)))
    }

    pub fn call(function: Path, arguments: impl IntoIterator<Item = Self>) -> Self {
        node!(Call ExprCall { func: Box::new(Self::path(function).0), args: punctuated(arguments) } paren_token)
    }

    pub fn array(items: impl IntoIterator<Item = Self>) -> Self {
        node!(Array ExprArray { elems: punctuated(items) } bracket_token)
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        node!(Tuple ExprTuple { elems: punctuated(items) } paren_token)
    }

    /// `|parameters| body`, with `move` if it `is_owning`.
    pub fn closure(is_owning: bool, parameters: impl IntoIterator<Item = Pat>, body: Self) -> Self {
        // In an invisible group, a call too gets braces when it takes several lines.
        let body = node!(Group ExprGroup { expr: Box::new(body.0) } group_token);
        node!(Closure ExprClosure {
            capture: is_owning.then(Default::default),
            inputs: parameters.into_iter().collect(),
            output: syn::ReturnType::Default,
            body: Box::new(body.0)
        } lifetimes modifiers constness asyncness inputs_begin inputs_end)
    }

    /// A block, or just `value` if nothing comes before it.
    pub fn block(mut statements: Vec<Stmt>, value: Self) -> Self {
        match value.0 {
            value if statements.is_empty() => return Self(value),
            Expr::Block(inner) => statements.extend(inner.block.stmts),
            value => statements.push(Stmt::Expr(value, None)),
        }
        node!(Block ExprBlock { block: syn::Block { brace_token: Default::default(), stmts: statements } } label)
    }

    /// `path { name: value, .. }`, with comments above each field.
    pub fn structure<'c>(path: Path, fields: impl IntoIterator<Item = (&'c [String], Ident, Self)>) -> Self {
        let field = |name: Ident, value: Self| {
            let colon_token = (value.as_name() != Some(&name)).then(Default::default);
            syn::FieldValue { attrs: Vec::new(), member: name.into(), colon_token, expr: value.0 }
        };
        let fields = fields.into_iter().flat_map(|(comments, name, value)| {
            let comments = comments.iter().map(|line| stand_ins::comment(line));
            comments.map(|comment| field(comment.clone(), Self::path(comment))).chain([field(name, value)])
        });
        node!(Struct ExprStruct { path: path, fields: fields.collect() } qself brace_token dot2_token rest)
    }

    pub fn method(self, name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        match self.as_name().filter(|_| !name.starts_with("r#")) {
            // The printer would leave the variable alone on a line.
            Some(variable) => Self::call(Mark::Dot.between(variable, name).into(), arguments),
            None => self.method_call(name, None, arguments),
        }
    }

    /// `self.name::<ty>(arguments)`
    pub fn method_of(self, name: &str, ty: &Type, arguments: impl IntoIterator<Item = Self>) -> Self {
        self.method_call(name, Some(parse_quote!(::<#ty>)), arguments)
    }

    fn method_call(self, name: &str, turbofish: Option<Turbofish>, arguments: impl IntoIterator<Item = Self>) -> Self {
        node!(MethodCall ExprMethodCall {
            receiver: Box::new(self.0),
            method: ident(name),
            turbofish: turbofish,
            args: punctuated(arguments)
        } dot_token paren_token)
    }

    pub fn field(self, name: Ident) -> Self {
        node!(Field ExprField { base: Box::new(self.0), member: name.into() } dot_token)
    }

    pub fn index(self, key: Self) -> Self {
        node!(Index ExprIndex { expr: Box::new(self.0), index: Box::new(key.0) } bracket_token)
    }

    /// `&self`
    pub fn reference(self) -> Self {
        node!(Reference ExprReference { expr: Box::new(self.0) } and_token mutability)
    }

    /// `(self)`, where precedence does not call for that.
    pub fn parenthesized(self) -> Self {
        node!(Paren ExprParen { expr: Box::new(self.0) } paren_token)
    }

    /// `self?`
    pub fn tried(self) -> Self {
        node!(Try ExprTry { expr: Box::new(self.0) } question_token)
    }

    pub fn binary(self, op: syn::BinOp, right: Self) -> Self {
        node!(Binary ExprBinary { left: Box::new(self.0), op: op, right: Box::new(right.0) })
    }

    /// `self;`
    pub fn statement(self) -> Stmt {
        Stmt::Expr(self.0, Some(Default::default()))
    }

    /// `let pattern = self;`
    pub fn bound_to(self, pattern: Pat) -> Stmt {
        let init = Some(syn::LocalInit { eq_token: Default::default(), expr: Box::new(self.0), diverge: None });
        let (attrs, let_token, modifiers, semi_token) = Default::default();
        Stmt::Local(syn::Local { attrs, let_token, modifiers, pat: pattern, init, semi_token })
    }

    /// The variable, if it is just one.
    pub fn as_name(&self) -> Option<&Ident> {
        if let Expr::Path(path) = &self.0 { path.path.get_ident() } else { None }
    }
}

/// What reaches the printer as [stand-ins](stand_ins).
impl Code {
    /// `name!(arguments)`
    pub fn macro_call(name: Path, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::call(marked(name, Mark::Bang), arguments)
    }

    /// `name![items]`
    pub fn list_macro(name: Path, items: impl IntoIterator<Item = Self>) -> Self {
        Self::array([Self::path(marked(name, Mark::List))].into_iter().chain(items))
    }

    /// `name! { entries }`
    pub fn map_macro(name: Path, entries: impl IntoIterator<Item = Self>) -> Self {
        let (opening, closing) = (Self::path(marked(name, Mark::OpenMap)), Self::path(Mark::CloseMap.alone()));
        Self::tuple([opening].into_iter().chain(entries).chain([closing]))
    }

    /// `self => value`, as an entry of a map macro.
    pub fn arrow(self, value: Self) -> Self {
        let assign = |left: Self, right: Self| node!(Assign ExprAssign { left: Box::new(left.0), right: Box::new(right.0) } eq_token);
        assign(self, assign(Self::path(Mark::Arrow.alone()), value))
    }

    /// Lines of comment, as statements or as items of a list.
    pub fn comments(lines: &[String]) -> impl Iterator<Item = Self> {
        lines.iter().map(|line| Self::path(stand_ins::comment(line)))
    }

    /// This chain of calls, with comments above the call that comes next.
    pub fn commented(self, lines: &[String]) -> Self {
        lines.iter().fold(self, |chain, line| chain.field(stand_ins::comment(line)))
    }

    pub fn blank_line() -> Stmt {
        Self::path(Mark::Blank.alone()).statement()
    }
}
