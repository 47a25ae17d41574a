//! Rust syntax as text, laid out by `prettyplease`.

pub mod stand_ins;

use syn::{Item, ItemFn, Stmt, parse_quote};

/// One level of indentation, as `prettyplease` writes it.
const INDENT: &str = "    ";

/// The text of `items`, with a line break after the last.
pub fn items(items: Vec<Item>) -> String {
    stand_ins::restore_line_breaks(unparse(items))
}

/// Laid out statements, which can be put at any depth.
pub struct Statements {
    /// A whole function, since `prettyplease` prints nothing smaller than an item.
    function: String,
}

impl Statements {
    pub fn new(statements: Vec<Stmt>) -> Self {
        let mut function: ItemFn = parse_quote! { fn f() {} };
        function.block.stmts = statements;
        Self { function: unparse(vec![Item::Fn(function)]) }
    }

    /// Their text inside `depth` blocks. The lines of a string literal stay as they are.
    pub fn indented(&self, depth: usize) -> String {
        let (mut lines, indent) = (self.function.lines(), INDENT.repeat(depth));
        // The function's first and last lines are its own.
        let _ = (lines.next(), lines.next_back());
        let mut text = String::with_capacity(self.function.len() * 3 / 2);
        for line in lines {
            text.extend(line.strip_prefix(INDENT).map_or([line, "", "\n"], |code| [&indent, code, "\n"]));
        }
        stand_ins::restore_line_breaks(text)
    }
}

fn unparse(items: Vec<Item>) -> String {
    let file = syn::File { shebang: None, frontmatter: None, attrs: Vec::new(), items };
    stand_ins::restore(prettyplease::unparse(&file))
}
