//! Breaks code into lines much as `rustfmt` does.

use super::{Code, Link, Statement, literal};

/// rustdoc shows no more of a code block without scrolling sideways.
const WIDTH: usize = 92;
const INDENT: usize = 4;

/// The text of top-level `statements`.
pub fn statements(statements: &[Statement]) -> String {
    let mut page = Page { text: String::new(), line_start: 0 };
    page.statements(statements, 0);
    page.text.push('\n');
    page.text
}

struct Page {
    text: String,
    line_start: usize,
}

/// Writes `code` on one line. Gives up when it has to break, or `out` grows past `limit`.
fn flat(code: &Code, out: &mut String, limit: usize) -> Option<()> {
    match code {
        Code::Atom(text, _) if out.len() + text.len() > limit || text.contains('\n') => return None,
        Code::Atom(text, _) => out.push_str(text),
        Code::Group(opening, items) => {
            let padding = if opening.ends_with(" {") && !items.is_empty() { " " } else { "" };
            out.extend([opening, padding]);
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                flat(item, out, limit)?;
            }
            out.extend([padding, closing(opening)]);
        }
        Code::Chain(root, links) => {
            flat(root, out, limit)?;
            links.iter().try_for_each(|link| flat_link(link, out, limit))?;
        }
        Code::Prefix(operator, operand) => {
            out.push_str(operator);
            flat(operand, out, limit)?;
        }
        Code::Infix(left, operator, right) => {
            flat(left, out, limit)?;
            out.extend(spaced(operator));
            flat(right, out, limit)?;
        }
        Code::Closure(heading, _, body) => {
            let needs_braces = heading.contains("->");
            out.extend([heading.as_str(), if needs_braces { " { " } else { " " }]);
            flat(body, out, limit)?;
            out.push_str(if needs_braces { " }" } else { "" });
        }
        Code::If(parts) => {
            for (before, part) in ["if ", " { ", " } else { "].into_iter().zip(&**parts) {
                out.push_str(before);
                flat(part, out, limit)?;
            }
            out.push_str(" }");
        }
        Code::Block(_) | Code::Commented(..) => return None,
    }
    (out.len() <= limit).then_some(())
}

fn flat_link(link: &Link, out: &mut String, limit: usize) -> Option<()> {
    match link {
        Link::Call(call) => {
            out.push('.');
            flat(call, out, limit)?;
        }
        Link::Field(name) => out.extend([".", name]),
        Link::Index(index) => {
            out.push('[');
            flat(index, out, limit)?;
            out.push(']');
        }
        Link::Run => out.push_str("()"),
        Link::Try => out.push('?'),
    }
    Some(())
}

fn closing(opening: &str) -> &'static str {
    match opening.as_bytes().last() {
        Some(b'[') => "]",
        Some(b'{') => "}",
        _ => ")",
    }
}

fn spaced(operator: &str) -> [&str; 3] {
    match operator {
        ".." => ["", operator, ""],
        ":" => ["", operator, " "],
        _ => [" ", operator, " "],
    }
}

fn fits(code: &Code, room: usize) -> bool {
    flat(code, &mut String::new(), room).is_some()
}

impl Page {
    fn column(&self) -> usize {
        self.text.len() - self.line_start
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        if let Some(end) = text.rfind('\n') {
            self.line_start = self.text.len() - text.len() + end + 1;
        }
    }

    fn line(&mut self, indent: usize) {
        if !self.text.is_empty() {
            self.push("\n");
        }
        self.text.extend(std::iter::repeat_n(' ', indent));
    }

    /// Keeps what `write` writes if it stays on this line and leaves `after` columns free.
    fn attempt(&mut self, after: usize, write: impl FnOnce(&mut String, usize) -> Option<()>) -> bool {
        let start = self.text.len();
        let done = write(&mut self.text, (self.line_start + WIDTH).saturating_sub(after)).is_some();
        if !done {
            self.text.truncate(start);
        }
        done
    }

    fn statements(&mut self, statements: &[Statement], indent: usize) {
        for statement in statements {
            self.line(if *statement == Statement::Blank { 0 } else { indent });
            match statement {
                Statement::Blank => {}
                Statement::Comment(text) => self.push(&literal::comment(text)),
                Statement::Let(name, ty, value) => self.binding(name, ty.as_deref(), value, indent),
                Statement::Do(value) => {
                    self.code(value, indent, 1);
                    self.push(";");
                }
                Statement::Tail(value) => self.code(value, indent, 0),
                Statement::Control(heading, subject, body) => {
                    self.text.extend([heading, " "]);
                    if let Some(subject) = subject {
                        self.code(subject, indent, 2);
                        self.push(" ");
                    }
                    self.braces(body, indent);
                }
            }
        }
    }

    fn binding(&mut self, name: &str, ty: Option<&str>, value: &Code, indent: usize) {
        self.text.extend(["let ", name].into_iter().chain(ty.into_iter().flat_map(|ty| [": ", ty])).chain([" ="]));
        let room = |column: usize| WIDTH.saturating_sub(column + 1);
        if !fits(value, room(self.column() + 1)) && fits(value, room(indent + INDENT)) {
            self.line(indent + INDENT);
        } else {
            self.push(" ");
        }
        self.code(value, indent, 1);
        self.push(";");
    }

    fn braces(&mut self, statements: &[Statement], indent: usize) {
        self.push("{");
        self.statements(statements, indent + INDENT);
        self.line(indent);
        self.push("}");
    }

    fn block(&mut self, body: &Code, indent: usize) {
        if let Code::Block(statements) = body {
            return self.braces(statements, indent);
        }
        self.push("{");
        self.line(indent + INDENT);
        self.code(body, indent + INDENT, 0);
        self.line(indent);
        self.push("}");
    }

    /// Writes `code` from the current column. `after` more characters will follow it on its last line.
    fn code(&mut self, code: &Code, indent: usize, after: usize) {
        if self.attempt(after, |out, limit| flat(code, out, limit)) {
            return;
        }
        match code {
            Code::Atom(text, _) => self.push(text),
            Code::Group(opening, items) => self.group(opening, items, indent, after),
            Code::Chain(root, links) => self.chain(root, links, indent, after),
            Code::Prefix(operator, operand) => {
                self.push(operator);
                self.code(operand, indent, after);
            }
            Code::Infix(left, operator, right) if !matches!(*operator, "=>" | ":" | ".." | "as") => {
                self.code(left, indent, 0);
                self.line(indent + INDENT);
                self.text.extend([operator, " "]);
                self.code(right, indent + INDENT, after);
            }
            Code::Infix(left, operator, right) => {
                self.code(left, indent, operator.len() + 1);
                self.text.extend(spaced(operator));
                self.code(right, indent, after);
            }
            Code::Closure(heading, _, body) => {
                self.text.extend([heading, " "]);
                self.block(body, indent);
            }
            Code::If(parts) => {
                self.push("if ");
                self.code(&parts[0], indent, 2);
                self.push(" ");
                self.block(&parts[1], indent);
                self.push(" else ");
                self.block(&parts[2], indent);
            }
            Code::Block(statements) => self.braces(statements, indent),
            Code::Commented(comments, code) => {
                self.comments(comments, indent);
                self.code(code, indent, after);
            }
        }
    }

    fn comments(&mut self, comments: &[String], indent: usize) {
        for comment in comments {
            self.push(&literal::comment(comment));
            self.line(indent);
        }
    }

    fn group(&mut self, opening: &str, items: &[Code], indent: usize, after: usize) {
        self.push(opening);
        let inner = indent + INDENT;
        let Some((last, leading)) = items.split_last() else { return self.push(closing(opening)) };
        // Some last items open on the line of the call, and close with it.
        let hugs = match last {
            _ if opening.ends_with('{') => false,
            Code::Closure(..) | Code::Block(_) => true,
            Code::If(_) => leading.is_empty() && opening.ends_with('('),
            Code::Group(head, _) if head.len() > 1 && fits(last, WIDTH.saturating_sub(inner + 1)) => false,
            Code::Group(head, _) => leading.is_empty() && self.column() + head.len() < WIDTH,
            Code::Atom(..) => leading.is_empty() && !fits(last, WIDTH.saturating_sub(inner + 1)),
            _ => false,
        };
        // A comma would turn parentheses into a tuple.
        let is_parenthesis = opening == "(" && leading.is_empty();
        let write_leading = |out: &mut String, limit| {
            leading.iter().try_for_each(|item| flat(item, out, limit).map(|()| out.push_str(", ")))
        };
        if is_parenthesis || (hugs && self.attempt(10, write_leading)) {
            self.code(last, indent, after + 1);
            return self.push(closing(opening));
        }
        let is_short = |item: &Code| matches!(item, Code::Atom(text, _) if text.len() <= 10);
        let fills = opening.starts_with("use ") || (opening.ends_with('[') && items.iter().all(is_short));
        for (index, item) in items.iter().enumerate() {
            if fills && index > 0 && fits(item, WIDTH.saturating_sub(self.column() + 2)) {
                self.push(" ");
            } else {
                self.line(inner);
            }
            self.code(item, inner, 1);
            self.push(",");
        }
        self.line(indent);
        self.push(closing(opening));
    }

    fn chain(&mut self, root: &Code, links: &[Link], indent: usize, after: usize) {
        let (first_line, starts_line) = (self.line_start, self.column() == indent);
        self.code(root, indent, 0);
        let is_root_broken = self.line_start != first_line;
        let calls = || links.iter().filter_map(|link| if let Link::Call(call) = link { Some(call) } else { None });
        let is_root_tiny = starts_line && self.column() <= indent + INDENT;
        let takes_closure = |call: &Code| matches!(call, Code::Group(_, items) if matches!(items.last(), Some(Code::Closure(..) | Code::Block(_))));
        // A last call that breaks anyway may as well begin on the first line, if what is before it is short.
        let last = links.iter().rposition(|link| matches!(link, Link::Call(_))).unwrap_or(0);
        let room = (WIDTH * 2 / 3).saturating_sub(self.column());
        let is_lone = calls().next_back().is_some_and(|call| match calls().count() {
            1 => takes_closure(call) || !fits(call, WIDTH.saturating_sub(indent + INDENT + 2)),
            2 if takes_closure(call) && !fits(call, WIDTH.saturating_sub(indent + INDENT + 2)) => {
                let mut before = String::new();
                links[..last].iter().all(|link| flat_link(link, &mut before, room).is_some())
            }
            _ => false,
        });
        let inner = if is_root_broken || is_lone { indent } else { indent + INDENT };
        let first_fits = calls().next().is_some_and(|call| fits(call, WIDTH.saturating_sub(self.column() + 1)));
        let mut stays = !is_root_broken && (is_lone || (is_root_tiny && first_fits));
        for (index, link) in links.iter().enumerate() {
            let call = match link {
                Link::Call(call) => call,
                Link::Index(index) => {
                    self.push("[");
                    self.code(index, inner, 1);
                    self.push("]");
                    continue;
                }
                Link::Field(_) | Link::Run | Link::Try => {
                    flat_link(link, &mut self.text, usize::MAX);
                    continue;
                }
            };
            let call = match call {
                Code::Commented(comments, call) => {
                    self.line(indent + INDENT);
                    self.comments(comments, indent + INDENT);
                    call
                }
                call if stays => call,
                call => {
                    self.line(inner);
                    call
                }
            };
            stays &= is_lone;
            self.push(".");
            self.code(call, inner, if index + 1 == links.len() { after } else { 0 });
        }
    }
}
