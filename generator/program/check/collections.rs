//! The built-in functions on lists and maps.

use super::builtins::SEGMENTATION;
use super::convert::required;
use super::ty::{Ty, Typed};
use super::{Checked, Checker};
use crate::program::emit::{Code, Link};
use crate::program::tree::{Expr, ExprKind};

impl Checker<'_> {
    pub(super) fn length(&mut self, expr: &Expr) -> Checked<Typed> {
        let value = required(self.collection(expr)?);
        let count = match value.ty {
            Ty::List(_) | Ty::Map(_) => value.code.method("len", []),
            // PCL counts what a reader takes for one character.
            Ty::String => {
                self.external(SEGMENTATION, "unicode_segmentation", "UnicodeSegmentation");
                value.code.method("graphemes", [Code::atom("true")]).method("count", [])
            }
            Ty::Any | Ty::Record(_) | Ty::Object(..) | Ty::Union(..) => {
                self.convert(value, &Ty::Any)?.code.method("entries", []).tried().method("len", [])
            }
            other => return Err(self.fault(format!("{} has no length", other.noun()))),
        };
        Ok(Typed::new(count.infix("as", Code::atom("i64")), Ty::Integer))
    }

    /// The plain list that `expr` gives, and the type of its items.
    fn list(&mut self, expr: &Expr) -> Checked<(Code, Ty)> {
        let value = required(self.collection(expr)?);
        match value.ty.clone() {
            Ty::List(item) => Ok((value.code, *item)),
            _ => Ok((self.convert(value, &Ty::Any.list())?.code, Ty::Any)),
        }
    }

    /// The index wraps around.
    pub(super) fn element(&mut self, list: &Expr, index: &Expr) -> Checked<Typed> {
        let (list, item) = self.list(list)?;
        let position = self.position(index)?;
        if self.is_trying {
            let count = self.again(&list)?.method("len", []).method("max", [Code::atom("1")]);
            let found = list.method("get", [position.infix("%", count)]);
            return Ok(Typed::reference(found.method("ok_or", [Code::text("the list is empty")]).tried(), item));
        }
        let wrapped = position.clone().infix("%", self.again(&list)?.method("len", []));
        Ok(Typed::place(
            list.link(Link::Index(if index.kind == ExprKind::Number(0.0) { position } else { wrapped })),
            item,
        ))
    }

    pub(super) fn single_or_none(&mut self, list: &Expr) -> Checked<Typed> {
        let (list, item) = self.list(list)?;
        let first = self.again(&list)?.method("first", []).method("cloned", []);
        let first = if matches!(item, Ty::Optional(_)) { first.method("flatten", []) } else { first };
        let is_several = list.method("len", []).infix(">", Code::atom("1"));
        let refusal = Code::call("Err", [Code::text("the list has more than one item")]).tried();
        Ok(Typed::new(Code::If(Box::new([is_several, refusal, first])), item.optional()))
    }

    pub(super) fn entries(&mut self, expr: &Expr) -> Checked<Typed> {
        let collection = self.value(expr)?;
        let pass = self.pass(collection, ["key", "value"])?;
        let members = [("key", pass.key.clone()), ("value", pass.value.clone())];
        let ty = Ty::Record(members.iter().map(|(name, member)| ((*name).to_owned(), member.ty.clone())).collect());
        let pairs = members.map(|(name, member)| Code::text(name).infix("=>", member.code));
        let entry = self.dynamic(Typed::new(Code::Group("pulumi::map! {".to_owned(), pairs.into()), Ty::Any));
        Ok(Typed::new(self.finish_map(pass, entry, false), ty.list()))
    }

    pub(super) fn range(&mut self, from: Option<&Expr>, to: &Expr) -> Checked<Typed> {
        let from = from.map_or(Ok(Code::atom("0")), |from| self.value_as(from, &Ty::Integer).map(Typed::owned))?;
        let to = self.value_as(to, &Ty::Integer)?.owned();
        Ok(Typed::new(Code::call("Vec::<i64>::from_iter", [from.infix("..", to)]), Ty::Integer.list()))
    }

    /// `min` or `max`.
    pub(super) fn extreme(&mut self, name: &str, arguments: &[Expr], spread: bool) -> Checked<Typed> {
        let mut operands: Vec<&Expr> = arguments.iter().collect();
        let mut rest = operands.pop_if(|_| spread);
        if let Some(ExprKind::List(items)) = rest.map(|list| &list.kind) {
            operands.extend(items);
            rest = None;
        }
        let Some(rest) = rest else {
            let (values, ty) = self.numbers(&operands, false)?;
            let function = format!("{}::{name}", self.spell(&ty));
            let folded = values.into_iter().reduce(|best, next| Code::call(&function, [best, next]));
            return Ok(Typed::new(folded.ok_or_else(|| self.fault(format!("`{name}` needs a number")))?, ty));
        };
        let rest = self.value(rest)?;
        let (values, ty) = self.numbers(&operands, *rest.ty.core() != Ty::Integer.list())?;
        let mut items = self.convert(rest, &ty.clone().list())?.owned().method("into_iter", []);
        if !values.is_empty() {
            items = items.method("chain", [Code::array(values)]);
        }
        let best = items.method("reduce", [Code::atom(format!("{}::{name}", self.spell(&ty)))]);
        Ok(Typed::new(best.method("ok_or", [Code::text("the list is empty")]).tried(), ty))
    }
}
