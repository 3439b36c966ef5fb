//! Translates Ruby's operators. Rhai's own operator is used where the types show that the two agree.

use super::{Translator, Want, truth_of, with_bindings};
use crate::ruby::code::{Level, RhaiCode};
use crate::ruby::sharing::has_assignment;
use crate::ruby::syntax::{Call, Expr};
use crate::ruby::types::Type;
use crate::ruby::{Translated, refuse};

impl Translator<'_> {
    pub(super) fn negative(&mut self, operand: &Expr) -> Translated<RhaiCode> {
        let operand = self.translate(operand, Want::Read)?;
        let kind = if operand.kind.is_integer() { Type::Integer } else { operand.kind.clone() };
        Ok(RhaiCode::new(format!("-{}", operand.within(Level::ATOM)), Level::UNARY, kind))
    }

    /// Translates `&&` and `||`, which in Ruby give one of their operands.
    pub(super) fn logical(
        &mut self,
        left: &Expr,
        operator: &str,
        right: &Expr,
        want: Want,
    ) -> Translated<RhaiCode> {
        let only_right = std::slice::from_ref(right);
        match want {
            Want::Test => {
                let (left, right) = (self.translate(left, want)?, self.translate(right, want)?);
                return Ok(RhaiCode::binary(&left, operator, &right, Type::Bool));
            }
            Want::Effect if operator == "&&" => return self.branches(left, only_right, &[], want),
            Want::Effect => {
                return self.branches(&Expr::Not(left.clone().into()), only_right, &[], want);
            }
            _ => {}
        }
        let (left, right) =
            (self.translate(left, Want::Value)?, self.translate(right, Want::Value)?);
        let kind = left.kind.or(&right.kind);
        if kind == Type::Bool {
            return Ok(RhaiCode::binary(&left, operator, &right, kind));
        }
        let unshared_depth = left.unshared_depth.min(right.unshared_depth);
        if operator == "||" && !matches!(left.kind, Type::Bool | Type::Unknown) {
            return Ok(RhaiCode { unshared_depth, ..RhaiCode::binary(&left, "??", &right, kind) });
        }
        let mut bindings = Vec::new();
        let left = if left.is_simple() { left } else { self.bind(&left, "value", &mut bindings) };
        let (then, otherwise) = if operator == "||" { (&left, &right) } else { (&right, &left) };
        let text = format!(
            "if {} {} else {}",
            truth_of(left.clone()).argument(),
            then.braced(),
            otherwise.braced()
        );
        Ok(with_bindings(
            bindings,
            RhaiCode { unshared_depth, ..RhaiCode::new(text, Level::LOOSE, kind) },
        ))
    }

    pub(super) fn binary(
        &mut self,
        left: &Expr,
        operator: &str,
        right: &Expr,
        want: Want,
    ) -> Translated<RhaiCode> {
        if has_assignment(right) && !left.is_literal() {
            return refuse("move the assignment out of the calculation");
        }
        if operator == "<<" {
            let call = Call {
                receiver: Some(left.clone().into()),
                name: operator.to_owned(),
                arguments: vec![right.clone()],
                block: None,
            };
            return self.call(&call, want);
        }
        let is_test = matches!(operator, "==" | "!=" | "===" | "<" | "<=" | ">" | ">=" | "<=>");
        let use_of_operands = if is_test { Want::Read } else { Want::Parts };
        let left =
            self.translate(left, if operator == "===" { Want::Receiver } else { use_of_operands })?;
        let right = self.translate(right, use_of_operands)?;
        if is_test {
            comparison(&left, operator, &right)
        } else {
            arithmetic(&left, operator, &right)
        }
    }
}

fn comparison(left: &RhaiCode, operator: &str, right: &RhaiCode) -> Translated<RhaiCode> {
    let kinds = [&left.kind, &right.kind];
    // Rhai compares floats with a relative tolerance, so a comparison with 0 is exact.
    let has_zero = [left, right].iter().any(|code| code.text == "0");
    let are_exact = kinds.iter().all(|kind| kind.has_no_float());
    let is_never_number =
        |code: &&RhaiCode| code.text == "nil" || matches!(code.kind, Type::Bool | Type::Text);
    match operator {
        "===" if left.kind.is_enumerator() => refuse("this range cannot be a case"),
        "===" if !are_exact => Ok(RhaiCode::call("ruby_matches", &[left, right], Type::Bool)),
        "===" => Ok(RhaiCode::binary(left, "==", right, Type::Bool)),
        "==" | "!=" if are_exact || has_zero || [left, right].iter().any(is_never_number) => {
            Ok(RhaiCode::binary(left, operator, right, Type::Bool))
        }
        "==" => Ok(RhaiCode::call("ruby_equal", &[left, right], Type::Bool)),
        "!=" => Ok(RhaiCode::new(
            format!("!{}", RhaiCode::call("ruby_equal", &[left, right], Type::Bool).text),
            Level::UNARY,
            Type::Bool,
        )),
        "<=>" => Ok(RhaiCode::call("ruby_compare", &[left, right], Type::Integer)),
        _ if kinds.iter().any(|kind| kind.is_array()) => mismatch(left, operator, right),
        _ if kinds.iter().all(|kind| kind.is_integer())
            || kinds == [&Type::Text; 2]
            || (has_zero
                && kinds.iter().all(|kind| kind.is_number() || **kind == Type::Unknown)) =>
        {
            Ok(RhaiCode::binary(left, operator, right, Type::Bool))
        }
        _ => {
            let order = RhaiCode::call("ruby_compare", &[left, right], Type::Integer);
            Ok(RhaiCode::binary(&order, operator, &RhaiCode::atom("0", Type::Natural), Type::Bool))
        }
    }
}

pub fn arithmetic(left: &RhaiCode, operator: &str, right: &RhaiCode) -> Translated<RhaiCode> {
    let plain = |kind| Ok(RhaiCode::binary(left, operator, right, kind));
    let call = |function, kind| Ok(RhaiCode::call(function, &[left, right], kind));
    let (a, b) = (&left.kind, &right.kind);
    let is_open = |kind: &Type| matches!(kind, Type::Unknown | Type::Nil);
    if a.is_integer() && b.is_integer() {
        let are_natural = *a == Type::Natural && *b == Type::Natural;
        return match operator {
            "/" if !are_natural => call("div", Type::Integer),
            "%" if !are_natural => call("modulo", b.clone()),
            "**" if *b != Type::Natural => call("ruby_power", Type::Unknown),
            "**" | "<<" | ">>" => plain(a.clone()),
            "-" => plain(Type::Integer),
            _ => plain(a.or(b)),
        };
    }
    if (a.is_number() || is_open(a)) && (b.is_number() || is_open(b)) {
        let has_float = *a == Type::Float || *b == Type::Float;
        let kind = if has_float && (a.is_number() || operator != "*") {
            Type::Float
        } else {
            Type::Unknown
        };
        return match operator {
            "/" if !has_float => call("ruby_divide", kind),
            "%" if is_open(a) => call("ruby_modulo", Type::Unknown),
            "%" => call("modulo", kind),
            "**" if *b == Type::Natural && !is_open(a) => plain(kind),
            "**" => call("ruby_power", Type::Unknown),
            // Rhai's `+` would concatenate a string and a number, where Ruby raises an error.
            "+" if !a.is_number() || !b.is_number() => {
                call("ruby_add", kind).map(|code| code.made_new(0))
            }
            "+" | "-" | "*" | "/" => plain(kind).map(|code| code.made_new(0)),
            _ if has_float => mismatch(left, operator, right),
            _ => plain(kind),
        };
    }
    let is_like = |test: fn(&Type) -> bool| [a, b].iter().all(|kind| test(kind) || is_open(kind));
    let list = Type::common([a, b].into_iter().map(Type::item)).array();
    let code = match operator {
        "+" if *a == Type::Text && is_open(b) => Ok(RhaiCode::binary(
            left,
            "+",
            &RhaiCode::call("ruby_text", &[right], Type::Text),
            Type::Text,
        )),
        "+" if is_like(|kind| *kind == Type::Text) => plain(Type::Text),
        "+" if is_like(Type::is_array) => plain(list),
        "*" if a.is_array() && *b == Type::Text => call("ruby_join", Type::Text),
        "*" if *a == Type::Text && (b.is_integer() || is_open(b)) => plain(Type::Text),
        "*" if a.is_array() && (b.is_integer() || is_open(b)) => plain(a.item().array()),
        "%" if *a == Type::Text || is_open(a) => {
            call("ruby_modulo", if is_open(a) { Type::Unknown } else { Type::Text })
        }
        "-" | "&" | "|" if a.is_array() && is_like(Type::is_array) => {
            let operator = RhaiCode::atom(format!("\"{operator}\""), Type::Text);
            Ok(RhaiCode::call("ruby_combine", &[left, &operator, right], list))
        }
        "-" | "&" | "|" if is_like(|kind| *kind == Type::Set) => plain(Type::Set),
        "&" | "|" | "^" if *a == Type::Bool && *b == Type::Bool => plain(Type::Bool),
        _ => mismatch(left, operator, right),
    };
    code.map(|code| code.made_new(0))
}

fn mismatch(left: &RhaiCode, operator: &str, right: &RhaiCode) -> Translated<RhaiCode> {
    refuse(format!(
        "`{operator}` is not translated for {} and {}",
        left.kind.name(),
        right.kind.name()
    ))
}
