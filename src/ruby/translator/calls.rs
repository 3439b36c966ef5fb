//! Translates calls of the methods in the table of `methods.rs`.

use super::operators::arithmetic;
use super::{Translator, Want, with_bindings};
use crate::ruby::code::{Level, RhaiCode};
use crate::ruby::methods::{self, Gives, Keeps, RubyMethod};
use crate::ruby::sharing::{SharedPlace, has_assignment, has_effects};
use crate::ruby::syntax::{Block, Call, Expr, RubyParameter};
use crate::ruby::types::Type;
use crate::ruby::{Translated, Untranslated, refuse};

impl Translator<'_> {
    pub(super) fn call(&mut self, call: &Call, want: Want) -> Translated<RhaiCode> {
        if let Some(simpler) = simplified(call) {
            return self.translate(&simpler, if want == Want::Test { Want::Read } else { want });
        }
        if call.arguments.iter().any(has_assignment) {
            return refuse("move the assignment out of the call");
        }
        let class = match call.receiver.as_deref() {
            None => Some(String::new()),
            Some(Expr::Name(name))
                if name.starts_with(char::is_uppercase)
                    && self.variables.kind(name, self.known).is_none()
                    && !self.is_constant(name) =>
            {
                if name.contains("::") {
                    None
                } else {
                    Some(format!("{name}."))
                }
            }
            Some(_) => None,
        };
        if let Some(class) = class {
            let name = format!("{class}{}", call.name);
            let (receiver, arguments) = call
                .arguments
                .split_first()
                .map_or((None, &[][..]), |(first, rest)| (Some(first), rest));
            // The only plain functions that have rows in the table are these three.
            let is_row = !class.is_empty() || matches!(&*name, "rand" | "Rational" | "sleep");
            return match self.function(&name, call) {
                Some(code) => code,
                None if is_row => self.method(receiver, &name, arguments, call, want),
                None => Err(Untranslated::UnknownName(format!("`{name}` is not translated"))),
            };
        }
        match (call.receiver.as_deref(), &*call.name, &call.arguments[..], &call.block) {
            (Some(Expr::Name(gets)), "chomp", [], None) if gets == "gets" => {
                Ok(RhaiCode::atom("gets()", Type::Text).made_new(0))
            }
            (Some(receiver), "each_with_object", [object], Some(block)) => {
                self.each_with_object(receiver, object, block)
            }
            (receiver, name, arguments, _) => self.method(receiver, name, arguments, call, want),
        }
    }

    /// Translates a call by the first row of the table that fits its receiver, arguments and block.
    fn method(
        &mut self,
        receiver: Option<&Expr>,
        name: &str,
        arguments: &[Expr],
        call: &Call,
        want: Want,
    ) -> Translated<RhaiCode> {
        // Rhai evaluates a method's arguments before its receiver, so a call is refused if that order could matter.
        if let Some(receiver) = receiver
            && SharedPlace::of(receiver).is_none()
            && !receiver.is_literal()
            && name != "<<"
            && arguments.iter().any(|argument| {
                has_effects(argument) || (has_effects(receiver) && !argument.is_literal())
            })
        {
            return refuse(format!("put the receiver of `{name}` into a variable first"));
        }
        // Where both call functions, the receiver is evaluated beforehand. A range and a receiver that is changed must
        // stay as they are written.
        if let Some(receiver) = receiver
            && self.calls_function(receiver)
            && arguments.iter().any(|argument| self.calls_function(argument))
            && !matches!(receiver.bare(), Expr::Range { .. })
            && SharedPlace::of(receiver).is_none()
            && !methods::has_effects(name)
        {
            let mut bindings = Vec::new();
            let receiver =
                self.evaluated_once(receiver, Want::Receiver, "receiver", &mut bindings)?;
            return Ok(with_bindings(
                bindings,
                self.method(Some(&receiver), name, arguments, call, want)?,
            ));
        }
        let block = call.block.as_ref();
        let subject =
            receiver.map(|receiver| self.translate(receiver, Want::Receiver)).transpose()?;
        let kind = subject.as_ref().map(|subject| &subject.kind);
        let is_from_ends = matches!(receiver.map(Expr::bare), Some(Expr::Range { .. }))
            && kind.is_some_and(Type::is_enumerator);
        let fits = |method: &&RubyMethod| {
            let takes_block = match (method.block(), block) {
                (Some('p'), Some(block)) => block.parameters.len() == 2,
                (None, Some(_)) => matches!(method.gives, Gives::Loop(_)),
                (mark, block) => mark.is_some() == block.is_some(),
            };
            takes_block && method.on.takes(kind) && method.arguments() == arguments.len()
        };
        let is_inexact = |method: &RubyMethod| match name {
            // An enumerator may not know its size.
            "size" | "length" | "empty?" => kind.is_some_and(Type::is_enumerator),
            // On a value of unknown type, `<<` may be a shift. It is taken for an append only if its result is unused
            // or its receiver has an assignment.
            "<<" => {
                matches!(kind, Some(Type::Unknown | Type::Nil))
                    && want != Want::Effect
                    && !receiver.is_some_and(has_assignment)
            }
            _ => is_from_ends && method.uses_ends,
        };
        let Some(method) = methods::named(name).find(fits).filter(|method| !is_inexact(method))
        else {
            return self.without_row(subject.as_ref(), name, call);
        };
        let subject = subject.unwrap_or(RhaiCode::atom("nil", Type::Nil));
        match (method.gives, receiver) {
            (Gives::Change(gives), Some(receiver)) => {
                return self.change(method, *gives, receiver, subject, arguments, want);
            }
            (_, Some(receiver))
                if method.keeps != Keeps::Nothing
                    && let Some(place) = SharedPlace::of(receiver) =>
            {
                let is_itself = method.keeps == Keeps::Receiver
                    || (matches!(method.gives, Gives::Loop(_)) && want == Want::Value);
                self.share(place.inside(u8::from(!is_itself)));
            }
            _ => {}
        }
        let changes = self.sharing.changes();
        let code = self.apply(method, name, subject, arguments, block, want)?;
        if let Some(receiver) = receiver
            && block.is_some()
            && name != "each_index"
        {
            self.check_not_changed(receiver, changes)?;
        }
        Ok(code)
    }

    /// Translates a call that no row fits, if it is `<<` or a method of a game or of the script.
    /// Any other is refused.
    fn without_row(
        &mut self,
        subject: Option<&RhaiCode>,
        name: &str,
        call: &Call,
    ) -> Translated<RhaiCode> {
        if let (Some(left), "<<", [right]) = (subject, name, &call.arguments[..]) {
            let right = self.translate(right, Want::Read)?;
            if matches!(left.kind, Type::Unknown | Type::Nil) {
                return Ok(RhaiCode::call("ruby_shift", &[left, &right], Type::Unknown));
            }
            return arithmetic(left, "<<", &right);
        }
        if let Some(subject) = subject
            && name == call.name
            && let Some(code) = self.own_method(subject, call)
        {
            return code;
        }
        let kind = subject.map(|subject| &subject.kind);
        let reason = match kind {
            Some(kind) if methods::named(name).next().is_some() => {
                format!("`{name}` is not translated for {} with these arguments", kind.name())
            }
            _ => format!("`{name}` is not translated"),
        };
        if methods::named(name).any(|method| method.on.takes(kind)) {
            refuse(reason)
        } else {
            Err(Untranslated::UnknownName(reason))
        }
    }

    /// Fills in a row's Rhai and works out the type of its result. A value that the Rhai needs
    /// twice is put into a variable first.
    fn apply(
        &mut self,
        method: &RubyMethod,
        name: &str,
        mut subject: RhaiCode,
        arguments: &[Expr],
        block: Option<&Block>,
        want: Want,
    ) -> Translated<RhaiCode> {
        let mut bindings = Vec::new();
        let gives_receiver = want != Want::Effect
            && (method.gives == Gives::Receiver
                || (matches!(method.gives, Gives::Loop(_)) && block.is_some()));
        let may_be_assigned = block.is_some_and(|block| block.body.iter().any(|it| it.contains(&|part| {
            matches!(part, Expr::Assign { target, .. } if **target == Expr::Name(subject.text.clone()))
        })));
        if method.rhai.matches("$r").count() + usize::from(gives_receiver) > 1
            && (!subject.is_simple() || may_be_assigned)
        {
            subject = self.bind(&subject, "items", &mut bindings);
        }
        let mut values = self.all(arguments, Want::Value)?;
        for (index, value) in values.iter_mut().enumerate() {
            if method.rhai.matches(&format!("${}", index + 1)).count() > 1 && !value.is_simple() {
                *value = self.bind(value, "value", &mut bindings);
            }
        }
        let closure = match (method.block(), block) {
            (Some(mark), Some(block)) => {
                Some(self.block_for(mark, name, &subject.kind, values.first(), block)?)
            }
            _ => None,
        };
        let is_slice = name == "[]" && values.first().is_some_and(|index| !index.kind.is_integer());
        let mut kind = match method.gives {
            Gives::Item if is_slice && matches!(values[0].kind, Type::Range(_)) => {
                subject.kind.item().array().or(&subject.kind)
            }
            Gives::Item if is_slice => Type::Unknown,
            gives => result_type(gives, &subject.kind, closure.as_ref()),
        };
        if matches!(subject.kind, Type::Lazy(_))
            && method.stays_lazy
            && (block.is_none() || closure.is_some())
        {
            kind = Type::Lazy(kind.item().into());
        }
        let mut code = fill(method.rhai, &subject, &values, closure.as_ref(), kind);
        code = match (method.gives, block) {
            (Gives::Loop(_), Some(_))
                if matches!(subject.kind, Type::Lazy(_)) && name.ends_with("with_index") =>
            {
                return refuse("a block of a lazy `with_index` is not translated");
            }
            (Gives::Loop(_), Some(block)) => {
                // In Ruby, a loop over an enumerator returns what the method that made the enumerator would have. That
                // value is not translated, so it is refused below if it is used.
                let result = if subject.kind.is_enumerator() || name.contains('.') {
                    RhaiCode::atom("nil", Type::Enumerator(Type::Nil.into()))
                } else {
                    subject
                };
                let whole = self.loop_with_block(&code, &code.kind.item(), block, &result, want)?;
                if result.kind.is_enumerator() && want != Want::Effect {
                    return refuse(
                        "the value of this loop is not translated; end the line with `;` or `; nil`",
                    );
                }
                whole
            }
            (Gives::Receiver, _) if gives_receiver => RhaiCode::sequence([code, subject]),
            (Gives::Receiver, _) => RhaiCode::sequence([code]),
            (Gives::Item | Gives::BlockValue | Gives::Unknown, _) if !is_slice => code,
            _ if method.keeps == Keeps::Receiver
                && (code.kind == subject.kind
                    || subject.kind.is_array()
                    || subject.kind == Type::Unknown) =>
            {
                code
            }
            (Gives::ArrayOf(Gives::BlockValue), _) => {
                code.made_new(closure.map_or(0, |closure| closure.unshared_depth))
            }
            _ if is_slice && !matches!(values[0].kind, Type::Range(_)) => code,
            _ => code.made_new(0),
        };
        Ok(with_bindings(bindings, code))
    }

    /// Translates a block into the kind of closure that the row's `mark` asks for.
    fn block_for(
        &mut self,
        mark: char,
        name: &str,
        receiver: &Type,
        first_argument: Option<&RhaiCode>,
        block: &Block,
    ) -> Translated<RhaiCode> {
        let item = match name {
            "factors" | "Array.new" => Type::Natural,
            "transform_values" => Type::Unknown,
            _ => receiver.item(),
        };
        match mark {
            'v' => self.closure(block, &[item], Want::Value),
            'e' => self.closure(block, &[item], Want::Effect),
            'c' => self.closure(block, &[item.clone(), item], Want::Read),
            'f' => {
                // The block's first parameter gets the block's previous result, so its type is widened like a
                // variable's.
                let start =
                    first_argument.map_or_else(|| item.clone(), |initial| initial.kind.clone());
                let slot = self.variables.next_scope();
                let result = self.variables.widen(slot, "", &start);
                let closure = self.closure(block, &[result, item], Want::Value)?;
                let kind = self.variables.widen(slot, "", &closure.kind).or(&Type::Nil);
                Ok(RhaiCode::new(closure.text, closure.level, kind))
            }
            _ => self.closure(block, &[item], Want::Test),
        }
    }

    /// Translates a method that changes its receiver, which must therefore be a variable or part of
    /// one.
    fn change(
        &mut self,
        method: &RubyMethod,
        gives: Gives,
        receiver: &Expr,
        subject: RhaiCode,
        arguments: &[Expr],
        want: Want,
    ) -> Translated<RhaiCode> {
        let (mut statements, mut bindings) = (Vec::new(), Vec::new());
        let is_temporary = SharedPlace::of(changed_part(receiver)).is_none();
        let receiver = if is_temporary {
            receiver
        } else {
            &self.with_fixed_indices(receiver, &mut bindings)?
        };
        let target = changed_part(receiver);
        let place = if !is_temporary {
            if !std::ptr::eq(target, receiver.bare()) {
                statements.push(self.translate(receiver, Want::Effect)?);
            }
            self.place(target)?
        } else if subject.unshared_depth > 0 {
            self.bind(&subject, "items", &mut bindings)
        } else {
            return refuse("only a variable, or an item of one, can be changed");
        };
        let values = self.all(arguments, Want::Value)?;
        let item = match values.first() {
            _ if gives != Gives::Receiver => None,
            Some(value) if method.names == "concat" => Some(RhaiCode::atom("", value.kind.item())),
            value => value.cloned(),
        };
        self.record_change(target, &subject.kind, item.as_ref());
        statements.push(fill(
            method.rhai,
            &place,
            &values,
            None,
            result_type(gives, &subject.kind, None),
        ));
        if gives == Gives::Receiver && want != Want::Effect {
            if want == Want::Value
                && let Some(shared) = SharedPlace::of(target)
            {
                self.share(shared);
            }
            let kind = if subject.kind.is_array() {
                subject.kind.item().or(&item.map_or(Type::Nil, |item| item.kind)).array()
            } else {
                subject.kind
            };
            let unshared_depth = u8::from(is_temporary);
            statements.push(RhaiCode { unshared_depth, ..RhaiCode::atom(place.text, kind) });
        }
        Ok(with_bindings(bindings, RhaiCode::sequence(statements)))
    }
}

/// Rewrites a call in terms of simpler ones, if it has such a form.
fn simplified(call: &Call) -> Option<Expr> {
    let receiver = call.receiver.as_deref()?.clone();
    let with = |receiver: Expr, name: &str, arguments: &[Expr], block: Option<Block>| {
        Some(Expr::Call(Call {
            receiver: Some(receiver.into()),
            name: name.to_owned(),
            arguments: arguments.to_vec(),
            block,
        }))
    };
    match (&*call.name, &call.arguments[..], &call.block, receiver) {
        ("inject" | "reduce", [initial @ .., Expr::Symbol(name)], None, receiver) => {
            with(receiver, "inject", initial, Some(Block::of_symbol(name, &["a", "b"])))
        }
        ("pow", [exponent], None, base) => Some(Expr::binary(base, "**", exponent.clone())),
        ("push" | "append", [earlier @ .., _, last], None, receiver)
            if SharedPlace::of(&receiver).is_some()
                && call.arguments.iter().all(Expr::is_literal) =>
        {
            let first = receiver.clone().method("push", call.arguments[..=earlier.len()].to_vec());
            Some(Expr::Sequence(vec![first, receiver.method("push", vec![last.clone()])]))
        }
        // `map.with_index { |x, i| }` is `each.with_index.map { |x, i| }`.
        (
            "with_index" | "each_with_index",
            offset,
            Some(block),
            Expr::Call(Call { receiver: Some(items), name, arguments, block: None }),
        ) if arguments.is_empty() && matches!(&*name, "map" | "collect" | "flat_map" | "each") => {
            let mut block = block.clone();
            if let [only] = &block.parameters[..] {
                block.parameters = vec![only.clone(), RubyParameter::Name("_".to_owned())];
            }
            let indexed =
                items.clone().method("each", Vec::new()).method("with_index", offset.to_vec());
            let mapped = with(indexed, &name, &[], Some(block))?;
            Some(if name == "each" && SharedPlace::of(&items).is_some() {
                Expr::Sequence(vec![mapped, *items])
            } else {
                mapped
            })
        }
        _ => None,
    }
}

fn result_type(gives: Gives, receiver: &Type, closure: Option<&RhaiCode>) -> Type {
    let block_value = || closure.map(|closure| closure.kind.clone());
    match gives {
        Gives::Unknown => Type::Unknown,
        Gives::Nil => Type::Nil,
        Gives::Bool => Type::Bool,
        Gives::Natural => Type::Natural,
        Gives::Integer => Type::Integer,
        Gives::Float => Type::Float,
        Gives::Text => Type::Text,
        Gives::Hash => Type::Hash,
        Gives::Set => Type::Set,
        Gives::Same | Gives::Receiver if receiver.is_array() => receiver.item().array(),
        Gives::Same | Gives::Receiver => receiver.clone(),
        Gives::Item => receiver.item().or(&Type::Nil),
        Gives::EachItem => receiver.item(),
        Gives::Indexed => Type::pair(receiver.item(), Type::Natural),
        Gives::BlockValue => block_value().unwrap_or(Type::Unknown),
        // Only a sum of integers has a known type, since an empty sum of floats is the integer 0.
        Gives::Sum => Some(block_value().unwrap_or_else(|| receiver.item()))
            .filter(Type::is_integer)
            .unwrap_or(Type::Unknown),
        Gives::ArrayOf(item) => result_type(*item, receiver, closure).array(),
        Gives::Loop(item) => Type::Enumerator(result_type(*item, receiver, closure).into()),
        Gives::Lazy => Type::Lazy(receiver.item().into()),
        Gives::Change(gives) => result_type(*gives, receiver, closure),
    }
}

/// Returns a row's Rhai, with each `$` mark replaced by its code.
fn fill(
    rhai: &str,
    receiver: &RhaiCode,
    arguments: &[RhaiCode],
    closure: Option<&RhaiCode>,
    kind: Type,
) -> RhaiCode {
    let mut pieces = rhai.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (mark, rest) = piece.split_at(1);
        let code = match mark.parse::<usize>() {
            Ok(number) => &arguments[number - 1],
            Err(_) if mark == "r" => receiver,
            Err(_) => closure.unwrap_or(receiver),
        };
        let is_argument = (text.ends_with(['(', '[']) || text.ends_with(", "))
            && rest.starts_with([')', ']', ',']);
        text.extend([&code.within(if is_argument { Level::LOOSE } else { Level::ATOM }), rest]);
    }
    RhaiCode::new(text, level_of(rhai), kind)
}

/// Finds the precedence level of a row's Rhai, from the text outside all its brackets.
fn level_of(rhai: &str) -> Level {
    let mut depth = 0;
    let is_outside = |character: &char| {
        depth += i32::from("([".contains(*character)) - i32::from(")]".contains(*character));
        depth == 0
    };
    let outside: String = rhai.chars().filter(is_outside).collect();
    if outside.contains(';') {
        Level::STATEMENTS
    } else if outside.contains(" = ") || outside.contains("+=") {
        Level::STATEMENT
    } else if outside.contains(' ') || outside.contains("..") {
        Level::LOOSE
    } else if outside.starts_with(['!', '-']) {
        Level::UNARY
    } else {
        Level::ATOM
    }
}

/// Returns what a method changes. In `a << 1 << 2` and `(h[k] ||= []) << 1`, the left part runs first, and then its
/// target (`a` or `h[k]`) is changed.
fn changed_part(receiver: &Expr) -> &Expr {
    match receiver.bare() {
        Expr::Binary { operator: "<<", left: inner, .. } | Expr::Assign { target: inner, .. } => {
            changed_part(inner)
        }
        other => other,
    }
}
