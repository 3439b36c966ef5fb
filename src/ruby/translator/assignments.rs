//! Assignments, and the places that can be changed.

use super::blocks::{as_parts, part};
use super::literals::array_of;
use super::variables::{ScopeKind, rhai_name};
use super::{Translator, Want, with_bindings};
use crate::ruby::code::{Level, RhaiCode};
use crate::ruby::sharing::{Change, SharedPlace, has_effects};
use crate::ruby::syntax::Expr;
use crate::ruby::types::Type;
use crate::ruby::{Translated, refuse};

/// The operators for which Rhai has a compound assignment, such as `+=`.
const OPERATORS: [&str; 11] = ["+", "-", "*", "/", "%", "**", "<<", ">>", "&", "|", "^"];

impl Translator<'_> {
    pub(super) fn assignment(
        &mut self,
        target: &Expr,
        operator: Option<&'static str>,
        value: &Expr,
        want: Want,
    ) -> Translated<RhaiCode> {
        let mut bindings = Vec::new();
        let target = &self.with_fixed_indices(target, &mut bindings)?;
        let is_new =
            matches!(target, Expr::Name(name) if self.variables.kind(name, self.known).is_none());
        let statement = match operator {
            Some("||") if is_new => self.assignment(target, None, value, Want::Effect)?,
            Some(operator @ ("||" | "&&")) => {
                let assign = Expr::assign(target.clone(), value.clone());
                self.logical(target, operator, &assign, Want::Effect)?
            }
            Some(operator) => {
                let result = self.binary(target, operator, value, Want::Value)?;
                self.store(target, &result, Some(operator))?
            }
            None => {
                // A recursive lambda's variable is declared first, since a Rhai closure can capture only a variable
                // that already exists.
                let declaration = match (target, value) {
                    (Expr::Name(name), Expr::Lambda(_))
                        if is_new && value.contains(&|part| part == target) =>
                    {
                        self.variables.assign(name, &Type::Lambda, self.known);
                        Some(RhaiCode::new(
                            format!("{} = nil", rhai_name(name)),
                            Level::STATEMENT,
                            Type::Nil,
                        ))
                    }
                    _ => None,
                };
                let value = self.translate(value, Want::Value)?;
                RhaiCode::sequence(
                    declaration.into_iter().chain([self.store(target, &value, None)?]),
                )
            }
        };
        let code = match want {
            Want::Effect => statement,
            _ => RhaiCode::sequence([statement, self.translate(target, Want::Read)?]),
        };
        Ok(with_bindings(bindings, code))
    }

    pub(super) fn assignment_of_many(
        &mut self,
        targets: &[Expr],
        values: &[Expr],
        want: Want,
    ) -> Translated<RhaiCode> {
        let mut bindings = Vec::new();
        let mut given = Vec::new();
        for value in values {
            let code = self.translate(value, Want::Value)?;
            given.push(if value.is_literal() {
                code
            } else {
                self.bind(&code, "value", &mut bindings)
            });
        }
        let (parts, whole) = match &given[..] {
            [only] => {
                let parts = self.bind(&as_parts(only), "parts", &mut bindings);
                ((0..targets.len()).map(|index| part(&parts, index)).collect(), only.clone())
            }
            _ => (given.clone(), array_of(&given)),
        };
        // Ruby works out the targets' indexes before it assigns to any of them.
        let is_assigned = |part: &Expr| targets.contains(part);
        if targets.iter().filter_map(Expr::as_index).any(|(receiver, index)| {
            index.contains(&is_assigned) || receiver.contains(&is_assigned)
        }) {
            return refuse("one target of this assignment depends on another");
        }
        let nil = RhaiCode::atom("nil", Type::Nil);
        let mut statements = Vec::new();
        for (index, target) in targets.iter().enumerate() {
            statements.push(self.store(target, parts.get(index).unwrap_or(&nil), None)?);
        }
        if want != Want::Effect {
            statements.push(RhaiCode { unshared_depth: 0, ..whole });
        }
        Ok(with_bindings(bindings, RhaiCode::sequence(statements)))
    }

    /// Returns the statement that stores `value` in `target`. If `value` is the result of applying `operator` to the
    /// target, the statement is shortened to a compound assignment such as `+=`.
    pub(super) fn store(
        &mut self,
        target: &Expr,
        value: &RhaiCode,
        operator: Option<&str>,
    ) -> Translated<RhaiCode> {
        let place = match (target, target.as_index()) {
            (Expr::Name(name), _) if !name.contains([':', '?', '!']) => {
                self.variables.assign(name, &value.kind, self.known);
                if self.variables.is_captured(name, self.known) {
                    self.by_lambdas.shared.push(SharedPlace { variable: name.clone(), depth: 0 });
                }
                self.share(SharedPlace { variable: name.clone(), depth: value.unshared_depth });
                rhai_name(name)
            }
            (_, Some((receiver, index))) => {
                let (container, index) =
                    (self.place(receiver)?, self.translate(index, Want::Value)?);
                let is_known = container.kind.is_array() || container.kind == Type::Hash;
                if !(is_known || matches!(container.kind, Type::Unknown | Type::Nil))
                    || matches!(index.kind, Type::Range(_))
                {
                    return refuse("only one item of an array or a hash can be assigned to");
                }
                // `ruby_store` works if the parameter holds a `Hash`, and fails if it holds a copy of the caller's
                // array.
                if !is_known
                    && matches!(receiver, Expr::Name(name) if self.variables.is_parameter(name))
                {
                    return Ok(RhaiCode::call(
                        "ruby_store",
                        &[&container, &index, value],
                        Type::Nil,
                    ));
                }
                // An array that grows is padded with `nil`, so the item type must cover that. `Bool` alone does not.
                let item = RhaiCode { kind: value.kind.or(&Type::Nil), ..value.clone() };
                self.record_change(receiver, &container.kind, Some(&item));
                // Ruby's array grows to hold the index, so `ruby_set` is needed. A compound assignment can use plain
                // indexing, since the item must already exist.
                if container.kind != Type::Hash && operator.is_none() {
                    let method = format!("{}.ruby_set", container.text);
                    return Ok(RhaiCode::call(&method, &[&index, value], Type::Nil));
                }
                format!("{}[{}]", container.text, index.argument())
            }
            _ => return refuse("only a variable, or an item of one, can be assigned to"),
        };
        let shortened =
            operator.filter(|operator| OPERATORS.contains(operator)).and_then(|operator| {
                Some(format!(
                    "{place} {operator}= {}",
                    value.text.strip_prefix(&format!("{place} {operator} "))?
                ))
            });
        let text = shortened.unwrap_or_else(|| format!("{place} = {}", value.argument()));
        Ok(RhaiCode::new(text, Level::STATEMENT, Type::Nil))
    }

    /// Translates a variable, or an item inside one, so that Rhai can change it.
    pub(super) fn place(&mut self, expression: &Expr) -> Translated<RhaiCode> {
        match (expression.bare(), expression.bare().as_index()) {
            (name @ Expr::Name(_), _) => self.translate(name, Want::Read),
            (_, Some((receiver, index))) if !has_effects(index) => {
                let (container, index) =
                    (self.place(receiver)?, self.translate(index, Want::Read)?);
                if matches!(index.kind, Type::Range(_)) || container.kind == Type::Text {
                    return refuse("a part that is cut out cannot be changed");
                }
                let kind =
                    if container.kind.is_array() { container.kind.item() } else { Type::Unknown };
                Ok(RhaiCode::atom(format!("{}[{}]", container.text, index.argument()), kind))
            }
            _ => refuse("only a variable, or an item of one, can be changed"),
        }
    }

    /// Notes that the container at `receiver` is changed, and that `item`, if there is one, is stored in it.
    pub(super) fn record_change(
        &mut self,
        receiver: &Expr,
        container: &Type,
        item: Option<&RhaiCode>,
    ) {
        let Some(place) = SharedPlace::of(receiver) else { return };
        if let Some(item) = item {
            self.share(place.clone().inside(1).inside(item.unshared_depth));
        }
        if *container == Type::Hash {
            return;
        }
        let kind = self.variables.kind(&place.variable, self.known).filter(Type::is_array);
        if kind.is_some() {
            let item = item.map_or(Type::Nil, |item| item.kind.clone());
            let changed = if *container == Type::Text { Type::Text } else { item.array() };
            let whole = (0..place.depth).fold(changed, |inner, _| inner.array());
            self.variables.assign(&place.variable, &whole, self.known);
        } else if self.variables.is_in(ScopeKind::Lambda) {
            self.variables.assign(&place.variable, &Type::Unknown, self.known);
        }
        if self.variables.is_captured(&place.variable, self.known) {
            self.by_lambdas.changed.push(place.clone());
        }
        let is_in_lambda = self.variables.is_in(ScopeKind::Lambda);
        self.sharing.change(Change { place, line: self.line, is_in_lambda });
    }
}
