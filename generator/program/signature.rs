//! How the translator describes a function of the Terraform runtime. [`functions`](super::functions) lists them all.

pub struct Function {
    /// The engine's name, which is also Rust's.
    pub name: &'static str,
    pub parameters: &'static [Type],
    /// The last parameter is the list of the remaining arguments.
    pub variadic: bool,
    pub result: Type,
}

/// The type of a parameter or result.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Type {
    String,
    Number,
    Bool,
    Any,
    /// The type that the first parameter with a `T` is given there. That of `flatten` is below every list and set.
    T,
    List(&'static Type),
    ListOrSet(&'static Type),
    Set(&'static Type),
    Map(&'static Type),
    Optional(&'static Type),
}
