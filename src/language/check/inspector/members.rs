//! Finds uses of methods and fields that a value does not have.

use std::collections::BTreeSet;
use std::rc::Rc;

use rhai::{Expr, FnCallExpr, Position};

use super::Inspector;
use super::names::failed_call;
use super::types::Type;
use crate::language::chains::{Watch, caller_at};
use crate::language::classes::{Callee, Caller, Class, Instance, MethodName};
use crate::language::facts::is_keyword_function;
use crate::language::names::written_name;
use crate::language::rhai_quirks::GETTER_PREFIX;
use crate::language::rhai_quirks::errors::MissingProperty;
use crate::language::tree::split_chain;
use crate::language::{Signature, closest};

/// A value of one of these types has only the methods and properties whose signatures accept that type.
const SIMPLE_TYPES: [&str; 6] = ["int", "float", "bool", "char", "string", "array"];
/// A parameter of one of these types accepts no value of a simple type. A parameter of one of the games' types is not
/// listed, since it may also accept a number or a string.
const OTHER_EXACT_TYPES: [&str; 12] = [
    "number",
    "sequence",
    "function",
    "map",
    "blob",
    "range",
    "timestamp",
    "Hash",
    "Set",
    "List",
    "Heap",
    "Regex",
];

impl Inspector<'_> {
    pub(super) fn check_chain(&mut self, chain: &Expr, is_assigned: bool) {
        let (root, mut links) = split_chain(chain.clone());
        let watch = Watch::take_from(&mut links);
        let (mut owner, mut caller) = (self.type_of(&root), caller_at(&root));
        let mut owners = Vec::new();
        for link in &links {
            let position = link.operand.position();
            if let Some(call) = link.method() {
                self.check_method(&owner, call, caller, position);
            } else if let Some(name) = link.property() {
                self.check_property(&owner, name, position);
            }
            let next = self.type_after(&owner, link);
            owners.push(std::mem::replace(&mut owner, next));
            caller = Caller::Outside;
        }
        if let Some(watch) = watch {
            self.check_change(&watch, &root, &links, &owners, is_assigned);
        }
    }

    fn check_method(
        &mut self,
        owner: &Type,
        call: &FnCallExpr,
        caller: Caller,
        position: Position,
    ) {
        let (name, count) = (written_name(&call.name), call.args.len());
        if is_keyword_function(name) || self.survey.blanked_words.contains(name) {
            return;
        }
        match owner {
            Type::This(_)
                if name == call.name
                    && self.survey.methods_of_subclasses.contains(&(name.to_owned(), count)) => {}
            Type::Instance(class) | Type::This(class) => {
                let (instance, method) =
                    (sample_of(class), MethodName::new(&call.name, count, caller));
                match instance.callee(method) {
                    Err(error) => self.report(*error, position, true),
                    Ok(Callee::Function)
                        if class.slot_of(name).is_none()
                            && !self.is_function_of(&class.name, name, count) =>
                    {
                        self.report(
                            *instance.missing_method(method),
                            position,
                            self.is_fully_known(owner),
                        );
                    }
                    Ok(_) => {}
                }
            }
            _ if let Some(simple) = simple_name(owner) => {
                if !self.is_function_of(simple, name, count) {
                    let arguments = call.args.iter().map(|argument| self.type_of(argument));
                    let types: Vec<Type> =
                        std::iter::once(owner.clone()).chain(arguments).collect();
                    self.report(failed_call(name, &types), position, true);
                }
            }
            _ => self.check_method_of_any_value(name, count, position, self.is_fully_known(owner)),
        }
    }

    /// Checks whether the checked files show every member that a value of this type could have.
    fn is_fully_known(&self, owner: &Type) -> bool {
        (self.survey.is_whole && !self.survey.stores_closure_by_index)
            || matches!(owner, Type::Instance(_))
            || owner.native_name().is_some_and(|name| name != "map")
    }

    /// Whether a native function, or a script's function outside classes, can be called as this method of the type.
    fn is_function_of(&self, type_name: &str, name: &str, count: usize) -> bool {
        let catalog = self.known.catalog();
        catalog.callable(name, count + 1).any(|signature| may_take(signature, type_name))
            || catalog.has_unlisted(name, count + 1)
            || self.survey.functions_outside_classes.contains(&(name.to_owned(), count))
    }

    fn check_method_of_any_value(
        &mut self,
        name: &str,
        count: usize,
        position: Position,
        is_certain: bool,
    ) {
        let (catalog, survey) = (self.known.catalog(), self.survey);
        let exists = catalog.callable(name, count + 1).next().is_some()
            || catalog.has_unlisted(name, count + 1)
            || survey.functions.contains(&(name.to_owned(), count))
            || survey.keys.contains(name);
        if exists {
            return;
        }
        let native_counts = catalog
            .named(name)
            .iter()
            .filter(|it| !it.is_property)
            .filter_map(|it| it.parameters.len().checked_sub(1));
        let own_counts =
            survey.functions.iter().filter(|(other, _)| other == name).map(|&(_, count)| count);
        let counts: BTreeSet<usize> = native_counts.chain(own_counts).collect();
        if counts.is_empty() {
            let names = catalog
                .all()
                .map(|it| &it.name)
                .chain(survey.functions.iter().map(|(name, _)| name));
            let hint = closest(name, names).map(|nearest| format!("did you mean `{nearest}`?"));
            self.explain(
                format!("no value has a method `{name}`"),
                hint.unwrap_or_default(),
                position,
                is_certain,
            );
        } else {
            let counts: Vec<String> = counts.iter().map(usize::to_string).collect();
            let hint = format!("after a dot, it takes {}", counts.join(" or "));
            self.explain(
                format!("`{name}` does not take {count} argument(s)"),
                hint,
                position,
                is_certain,
            );
        }
    }

    fn check_property(&mut self, owner: &Type, name: &str, position: Position) {
        match owner {
            _ if self.survey.blanked_words.contains(name) => {}
            Type::This(_) if self.survey.fields_of_subclasses.contains(name) => {}
            Type::Instance(class) | Type::This(class) => {
                if let Err(error) = sample_of(class).field(name) {
                    self.report(*error, position, self.is_fully_known(owner));
                }
            }
            _ if let Some(simple) = simple_name(owner) => {
                let catalog = self.known.catalog();
                let has_it =
                    catalog.named(name).iter().any(|it| it.is_property && may_take(it, simple));
                if !has_it && !catalog.has_unlisted(&format!("{GETTER_PREFIX}{name}"), 1) {
                    self.report(
                        MissingProperty { type_name: simple.to_owned(), name, is_setter: false }
                            .error(),
                        position,
                        true,
                    );
                }
            }
            _ => {}
        }
    }
}

fn simple_name(owner: &Type) -> Option<&str> {
    owner.native_name().filter(|name| SIMPLE_TYPES.contains(name))
}

fn may_take(signature: &Signature, type_name: &str) -> bool {
    let first = signature.parameters.first().and_then(|first| first.type_name.as_deref());
    signature.is_method_of(type_name)
        || first.is_some_and(|first| {
            !SIMPLE_TYPES.contains(&first) && !OTHER_EXACT_TYPES.contains(&first)
        })
}

/// Makes an instance in which every field is `nil`, so that a mistake gets the error that it would get in a run.
fn sample_of(class: &Rc<Class>) -> Instance {
    let instance = Instance::new(class);
    for field in (0..).map_while(|slot| instance.slot(slot)) {
        drop(field.lock());
    }
    instance
}
