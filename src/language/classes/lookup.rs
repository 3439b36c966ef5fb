//! Looks up the methods and fields of an instance, and makes the error if there is none of that name.

use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, FnPtr, NativeCallContext, Position};

use super::class::{Class, Method};
use super::instance::{Field, Instance};
use crate::language::Native;
use crate::language::catalog::Signature;
use crate::language::explained::Explained;
use crate::language::names::{class_number, closest, written_name};

const INIT: &str = "init";

/// Whether a call is written on `this`, and so may reach a private method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Caller {
    Inside,
    Outside,
}

/// The method that a call asks for.
#[derive(Debug, Clone, Copy)]
pub struct MethodName<'a> {
    pub name: &'a str,
    pub arguments: usize,
    pub caller: Caller,
    /// For a call of `super`, the number of the class definition that it is written in.
    above: Option<usize>,
}

impl<'a> MethodName<'a> {
    /// Makes the method's name from `parsed`, which is its name in the syntax tree, with any suffixes.
    pub fn new(parsed: &'a str, arguments: usize, caller: Caller) -> Self {
        Self { name: written_name(parsed), arguments, caller, above: class_number(parsed) }
    }
}

/// What a method call on an instance runs.
pub enum Callee {
    Method(Rc<Method>),
    /// The function that a field of that name holds.
    Field(FnPtr),
    /// Nothing runs for `super.init()` if no class above has an `init`.
    Nothing,
    /// The class has no such method, but an ordinary function may take the instance.
    Function,
}

impl Class {
    /// Makes an instance, and runs its `init`.
    pub fn instantiate(
        self: &Rc<Self>,
        context: &NativeCallContext,
        arguments: &mut [Dynamic],
    ) -> Native<Dynamic> {
        let init = self.init(arguments.len())?;
        let instance = Instance::new(self);
        let mut this = Dynamic::from(instance.clone());
        let result = init.map(|init| init.call(context, &mut this, arguments));
        instance.end_init();
        result.transpose().map(|_| this)
    }

    /// Returns the `init` for this many arguments, or `None` if the class needs none.
    pub fn init(self: &Rc<Self>, arguments: usize) -> Native<Option<Rc<Method>>> {
        if let Some(missing) = self.lineage().find(|class| !class.is_defined()) {
            return Err(explained(
                format!("{} is not defined yet", missing.name),
                "a class that extends an imported class exists only after its own definition"
                    .into(),
            ));
        }
        let mut inits = self.methods();
        inits.retain(|method| method.signature.name == INIT);
        match inits.iter().find(|init| init.signature.parameters.len() == arguments) {
            None if !inits.is_empty() || arguments > 0 => {
                Err(wrong_count(&self.name, arguments, &self.constructors()))
            }
            init => Ok(init.cloned()),
        }
    }

    /// Returns the signatures of the class's constructors, each with the class's doc comment.
    pub fn constructors(self: &Rc<Self>) -> Vec<Signature> {
        let mut inits: Vec<Signature> =
            self.methods().iter().map(|it| it.signature.clone()).collect();
        inits.retain(|signature| signature.name == INIT);
        if inits.is_empty() {
            inits.push(Signature::untyped(INIT, &[""; 0], ""));
        }
        let doc = self.definition().map_or(String::new(), |definition| definition.doc.clone());
        let constructor = |init: Signature| Signature {
            name: self.name.to_string(),
            doc: [doc.as_str(), &init.doc].join("\n").trim().to_owned(),
            ..init
        };
        inits.into_iter().map(constructor).collect()
    }

    /// Returns the signatures of the methods that any code may call, in the order of their names.
    pub fn public_methods(self: &Rc<Self>) -> Vec<Signature> {
        let is_public = |it: &Rc<Method>| !it.is_private && it.signature.name != INIT;
        let public = self.methods().into_iter().filter(is_public);
        let mut signatures: Vec<Signature> = public.map(|it| it.signature.clone()).collect();
        signatures.sort_by(|one, other| one.name.cmp(&other.name));
        signatures
    }
}

impl Instance {
    pub fn callee(&self, call: MethodName<'_>) -> Native<Callee> {
        let class = self.class_for(call);
        if call.name == INIT && call.above.is_some() {
            return Ok(class.init(call.arguments)?.map_or(Callee::Nothing, Callee::Method));
        }
        if let Some(method) = class.method(call.name, call.arguments) {
            if (method.is_private || call.name == INIT) && call.caller == Caller::Outside {
                return Err(explained(
                    format!("`{}` is a private method of {}", call.name, class.name),
                    format!("only its own methods can call it, as `this.{}(...)`", call.name),
                ));
            }
            return Ok(Callee::Method(method));
        }
        if call.above.is_some() || class.methods().iter().any(|it| it.signature.name == call.name) {
            return Err(self.missing_method(call));
        }
        let function = self
            .slot_named(call.name)
            .and_then(|field| Some(field.read()?.read_lock::<FnPtr>()?.clone()));
        Ok(function.map_or(Callee::Function, Callee::Field))
    }

    /// Returns the class at which the search for a method starts.
    fn class_for(&self, call: MethodName<'_>) -> Rc<Class> {
        let Some(number) = call.above else { return self.class().clone() };
        let own = self.class().lineage().find(|class| class.had_definition(number));
        own.and_then(|own| own.parent()).unwrap_or_else(|| Class::named("its parent"))
    }

    pub fn missing_method(&self, call: MethodName<'_>) -> Box<EvalAltResult> {
        let (class, name) = (self.class_for(call), call.name);
        let mut namesakes: Vec<Signature> =
            class.methods().iter().map(|it| it.signature.clone()).collect();
        namesakes.retain(|signature| signature.name == name);
        if !namesakes.is_empty() {
            return wrong_count(&format!("`{name}`"), call.arguments, &namesakes);
        }
        let mut known = class.methods();
        known.retain(|it| {
            it.signature.name != INIT && (!it.is_private || call.caller == Caller::Inside)
        });
        let known: Vec<&str> = known.iter().map(|it| it.signature.name.as_str()).collect();
        let hint = match closest(name, &known) {
            _ if self.field(name).is_ok() => {
                format!("`{name}` is a field: leave out the parentheses")
            }
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if known.is_empty() => "it has no methods".to_owned(),
            None => format!("its methods are {}", known.join(", ")),
        };
        explained(format!("{} has no method `{name}`", class.name), hint)
    }

    /// Returns a field that is set.
    pub fn field(&self, name: &str) -> Native<&Field> {
        self.slot_named(name).filter(|field| field.is_set()).ok_or_else(|| self.missing_field(name))
    }

    /// Returns a field that may be assigned to. While `init` runs, it need not be set yet.
    pub fn field_to_set(&self, name: &str) -> Native<&Field> {
        match self.slot_named(name) {
            Some(field) if self.is_initialising() => Ok(field),
            _ => self.field(name),
        }
    }

    fn slot_named(&self, name: &str) -> Option<&Field> {
        self.slot(self.class().slot_of(name)?)
    }

    fn missing_field(&self, name: &str) -> Box<EvalAltResult> {
        let class = self.class();
        let fields = self.fields();
        let hint = match closest(name, fields.iter().map(|(field, _)| field)) {
            _ if class.methods().iter().any(|method| method.signature.name == name) => {
                format!("`{name}` is a method: call it as `.{name}()`")
            }
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if class.parent().is_some_and(|parent| parent.slot_of(name).is_some()) => {
                "its parent's `init` makes it: call `super.init(...)` first".to_owned()
            }
            None => {
                format!("`init` makes the fields: set it there first, as in `this.{name} = nil`")
            }
        };
        explained(format!("{} has no field `{name}`", class.name), hint)
    }
}

pub fn wrong_count(name: &str, given: usize, signatures: &[Signature]) -> Box<EvalAltResult> {
    let forms: Vec<String> = signatures.iter().map(Signature::to_string).collect();
    explained(
        format!("{name} does not take {given} argument(s)"),
        format!("it is {}", forms.join(" or ")),
    )
}

fn explained(message: String, hint: String) -> Box<EvalAltResult> {
    Explained { message, hint }.into_error(Position::NONE)
}
