//! Evaluates once what Ruby does, where the translation names it several times.
//!
//! `h[f(x)] ||= 0` becomes a test and an assignment, and a `case` becomes a test for each `when`.

use super::{Translator, Want, with_bindings};
use crate::ruby::Translated;
use crate::ruby::code::RhaiCode;
use crate::ruby::sharing::has_effects;
use crate::ruby::syntax::Expr;

impl Translator<'_> {
    /// Translates a `case`, whose tests name the subject as [`Expr::Subject`].
    pub(super) fn case(
        &mut self,
        subject: &Expr,
        tests: &Expr,
        want: Want,
    ) -> Translated<RhaiCode> {
        let mut bindings = Vec::new();
        let subject = self.evaluated_once(subject, Want::Value, "subject", &mut bindings)?;
        let outer = std::mem::replace(&mut self.case_subject, subject);
        let tests = self.translate(tests, want);
        self.case_subject = outer;
        Ok(with_bindings(bindings, tests?))
    }

    /// Returns the target of a change, with a variable in place of each index that must be evaluated only once. The
    /// statements that set those variables are added to `bindings`.
    pub(super) fn with_fixed_indices(
        &mut self,
        target: &Expr,
        bindings: &mut Vec<RhaiCode>,
    ) -> Translated<Expr> {
        Ok(match target.bare() {
            item if let Some((receiver, index)) = item.as_index() => {
                let receiver = self.with_fixed_indices(receiver, bindings)?;
                receiver
                    .method("[]", vec![self.evaluated_once(index, Want::Value, "key", bindings)?])
            }
            Expr::Assign { target, operator, value } => Expr::Assign {
                target: self.with_fixed_indices(target, bindings)?.into(),
                operator: *operator,
                value: value.clone(),
            },
            Expr::Binary { operator: "<<", left, right } => {
                Expr::binary(self.with_fixed_indices(left, bindings)?, "<<", (**right).clone())
            }
            other => other.clone(),
        })
    }

    /// Returns a variable that holds the value, or the value itself if it has no effects and calls no function.
    pub(super) fn evaluated_once(
        &mut self,
        value: &Expr,
        want: Want,
        stem: &str,
        bindings: &mut Vec<RhaiCode>,
    ) -> Translated<Expr> {
        if !has_effects(value) && !self.calls_function(value) {
            return Ok(value.clone());
        }
        let value = self.translate(value, want)?;
        let variable = self.bind(&value, stem, bindings);
        self.variables.add_temporary(&variable.text, &variable.kind);
        Ok(Expr::Name(variable.text))
    }

    /// Whether any part of the expression calls a function, a lambda or a block, whose effects are not known.
    pub(super) fn calls_function(&self, expression: &Expr) -> bool {
        expression.contains(&|part| match part {
            Expr::Call(call) => call.receiver.is_none() || call.name == "call",
            Expr::Name(name) => {
                self.variables.kind(name, self.known).is_none() && self.is_function(name)
            }
            Expr::Yield(_) => true,
            _ => false,
        })
    }
}
