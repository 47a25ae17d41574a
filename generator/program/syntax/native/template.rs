//! Quoted strings, heredocs and the strings of JSON files.
//!
//! The parser says where each literal is, and its text is worked out here. The engines treat white space line by line,
//! in ways that the parser does not follow, and one space more or less in a startup script replaces a machine.

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::template::{Directive, Element, Strip, Template};

use super::File;
use super::expression::list_of;
use crate::program::syntax::tree::{Expr, ExprKind, Fault, For, Place, escaped};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Between quotes, where a backslash escapes.
    Quoted,
    /// A heredoc, or a JSON string.
    Lines,
    /// A heredoc that starts with `<<-`.
    Indented,
}

/// A part of a template that is laid flat, without the nesting of its directives.
enum Piece {
    Literal(Range<usize>),
    /// `${..}` or `%{..}`, with its `~` marks.
    Tag(Strip),
}

/// A piece as the engines see it.
enum Token {
    /// One line of a literal, or what there is of that line.
    Line {
        text: String,
        starts_literal: bool,
    },
    Tag(Strip),
}

/// The text of each literal, in the source's order.
type Literals = std::vec::IntoIter<String>;

impl File {
    pub(super) fn template(&self, template: &Template, style: Style, at: Place) -> Result<Expr, Fault> {
        let mut tokens = self.tokens(template, style)?;
        strip(&mut tokens);
        if style == Style::Indented {
            dedent(&mut tokens);
        }
        let mut literals: Vec<String> = Vec::new();
        for token in tokens {
            match (token, literals.last_mut()) {
                (Token::Line { text, starts_literal: false }, Some(literal)) => literal.push_str(&text),
                (Token::Line { text, .. }, _) => literals.push(text),
                (Token::Tag(_), _) => {}
            }
        }
        match template.as_single_element() {
            // An interpolation that stands alone keeps its own type.
            Some(Element::Interpolation(only)) => self.expression(&only.expr),
            _ => self.joined(template, &mut literals.into_iter(), at),
        }
    }

    fn tokens(&self, template: &Template, style: Style) -> Result<Vec<Token>, Fault> {
        let mut tokens = Vec::new();
        for piece in flatten(template) {
            match piece {
                Piece::Tag(strip) => tokens.push(Token::Tag(strip)),
                Piece::Literal(span) if style == Style::Quoted => {
                    let invalid = || self.place_at(span.start).fault("this is not a valid string");
                    let quoted = hcl_edit::parser::parse_expr(&format!("\"{}\"", &self.text[span.clone()])).ok();
                    let text = quoted.as_ref().and_then(|quoted| quoted.as_str()).ok_or_else(invalid)?.to_owned();
                    tokens.push(Token::Line { text, starts_literal: true });
                }
                Piece::Literal(span) => {
                    let text = self.text[span].replace("$${", "${").replace("%%{", "%{");
                    let lines = text.split_inclusive('\n').map(str::to_owned).enumerate();
                    tokens.extend(lines.map(|(index, text)| Token::Line { text, starts_literal: index == 0 }));
                }
            }
        }
        Ok(tokens)
    }

    /// The whole text, which `template` is, as a quoted string.
    pub(super) fn quoted(&self, template: &Template) -> String {
        let (mut quoted, mut done) = (String::new(), 0);
        for piece in flatten(template) {
            let Piece::Literal(span) = piece else { continue };
            quoted += &self.text[done..span.start];
            quoted += &escaped(&self.text[span.clone()]);
            done = span.end;
        }
        format!("\"{quoted}{}\"", &self.text[done..])
    }

    /// The parts of `template` as one string.
    fn joined(&self, template: &Template, literals: &mut Literals, at: Place) -> Result<Expr, Fault> {
        let parts = template.iter().map(|element| match element {
            Element::Literal(_) => Ok(Expr::text(literals.next().unwrap_or_default(), at)),
            Element::Interpolation(interpolation) => self.expression(&interpolation.expr),
            Element::Directive(directive) => self.directive(directive, literals, at),
        });
        let whole = Expr::template(parts.collect::<Result<_, _>>()?, at);
        let is_text = matches!(whole.kind, ExprKind::Text(_) | ExprKind::Template(_))
            || matches!(template.as_single_element(), Some(Element::Directive(_)));
        Ok(if is_text { whole } else { ExprKind::Template(vec![whole]).at(at) })
    }

    fn directive(&self, directive: &Directive, literals: &mut Literals, at: Place) -> Result<Expr, Fault> {
        Ok(match directive {
            Directive::If(choice) => {
                let then = self.joined(&choice.if_expr.template, literals, at)?;
                let otherwise = choice.else_expr.as_ref().map(|second| self.joined(&second.template, literals, at));
                let otherwise = otherwise.transpose()?.unwrap_or_else(|| Expr::text("", at));
                ExprKind::Conditional(Box::new([self.expression(&choice.if_expr.cond_expr)?, then, otherwise])).at(at)
            }
            Directive::For(each) => {
                let head = &each.for_expr;
                let value = self.joined(&head.template, literals, at)?;
                let list = For {
                    key_name: head.key_var.as_ref().map(|name| name.as_str().to_owned()),
                    ..list_of(value, head.value_var.as_str(), self.expression(&head.collection_expr)?)
                };
                Expr::call("join", vec![Expr::text("", at), ExprKind::For(Box::new(list)).at(at)], at)
            }
        })
    }
}

fn flatten(template: &Template) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for element in template.iter() {
        let (parts, last) = match element {
            Element::Literal(literal) => (vec![], Piece::Literal(literal.span().unwrap_or_default())),
            Element::Interpolation(interpolation) => (vec![], Piece::Tag(interpolation.strip)),
            Element::Directive(directive) => match &**directive {
                Directive::If(choice) => {
                    let mut parts = vec![(choice.if_expr.strip, &choice.if_expr.template)];
                    parts.extend(choice.else_expr.as_ref().map(|second| (second.strip, &second.template)));
                    (parts, Piece::Tag(choice.endif_expr.strip))
                }
                Directive::For(each) => {
                    (vec![(each.for_expr.strip, &each.for_expr.template)], Piece::Tag(each.endfor_expr.strip))
                }
            },
        };
        for (start, part) in parts {
            pieces.push(Piece::Tag(start));
            pieces.extend(flatten(part));
        }
        pieces.push(last);
    }
    pieces
}

/// A `~` removes the white space of the one line that it touches.
fn strip(tokens: &mut [Token]) {
    for second in 1..tokens.len() {
        match &mut tokens[second - 1..=second] {
            [Token::Tag(tag), Token::Line { text, .. }] if tag.strip_end() => *text = text.trim_start().to_owned(),
            [Token::Line { text, .. }, Token::Tag(tag)] if tag.strip_start() => text.truncate(text.trim_end().len()),
            _ => {}
        }
    }
}

/// Removes the indentation that all lines share. Blank lines stay as they are, and so does a line that a `~` has joined
/// to the one before.
fn dedent(tokens: &mut [Token]) {
    let (mut starts_line, mut shared, mut indented) = (true, usize::MAX, Vec::new());
    for token in tokens {
        let ends_line = matches!(token, Token::Line { text, .. } if text.ends_with('\n'));
        match token {
            _ if !starts_line => {}
            Token::Tag(_) => shared = 0,
            Token::Line { text, .. } if ends_line && text.trim().is_empty() => {}
            Token::Line { text, .. } => {
                shared = shared.min(text.chars().take_while(|character| character.is_whitespace()).count());
                indented.push(text);
            }
        }
        starts_line = ends_line;
    }
    for text in indented {
        *text = text.chars().skip(shared).collect();
    }
}
