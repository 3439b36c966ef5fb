//! A class. Defining it again changes it in place, for its instances and its subclasses too.

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use rhai::{Dynamic, FnPtr, ImmutableString, NativeCallContext, ScriptFuncDef};

use super::field_id::FieldId;
use crate::language::Native;
use crate::language::catalog::Signature;
use crate::language::host::thrown;

thread_local! {
    static LAST_VERSION: Cell<usize> = const { Cell::new(0) };
}

#[derive(Debug)]
pub struct Method {
    /// The signature has the name as it is written, and does not count `this` as a parameter.
    pub signature: Signature,
    pub is_private: bool,
    pub definition: Rc<ScriptFuncDef>,
    pub function: FnPtr,
}

impl Method {
    pub fn call(
        &self,
        context: &NativeCallContext,
        this: &mut Dynamic,
        arguments: &mut [Dynamic],
    ) -> Native<Dynamic> {
        self.function.call_raw(context, Some(this), arguments).map(Dynamic::flatten)
    }
}

/// The contents of one `class` statement.
#[derive(Debug)]
pub struct Definition {
    pub number: usize,
    pub doc: String,
    pub methods: Vec<Rc<Method>>,
    /// The fields that its methods assign to. An instance has those that its `init` has set.
    pub fields: Vec<ImmutableString>,
}

#[derive(Debug, Default)]
pub struct Class {
    pub name: ImmutableString,
    /// All definitions so far, of which the last is in force. The earlier ones are kept because a closure that one of
    /// them has made may still call `super`.
    definitions: RefCell<Vec<Rc<Definition>>>,
    parent: RefCell<Option<Rc<Class>>>,
    children: RefCell<Vec<Weak<Class>>>,
    /// The name of each slot of an instance. Names are only ever added, so old instances stay valid.
    slots: RefCell<Vec<ImmutableString>>,
    /// The id of each name in `slots`.
    field_ids: RefCell<Vec<FieldId>>,
    version: Cell<usize>,
}

impl Class {
    pub fn named(name: &str) -> Rc<Self> {
        Rc::new(Self { name: name.into(), ..Self::default() })
    }

    pub fn is_defined(&self) -> bool {
        self.definition().is_some()
    }

    pub fn definition(&self) -> Option<Rc<Definition>> {
        self.definitions.borrow().last().cloned()
    }

    pub(super) fn had_definition(&self, number: usize) -> bool {
        self.definitions.borrow().iter().any(|definition| definition.number == number)
    }

    pub fn parent(&self) -> Option<Rc<Self>> {
        self.parent.borrow().clone()
    }

    /// Returns the class itself, its parent, and so on.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = Rc<Self>> + use<> {
        std::iter::successors(Some(self.clone()), |class| class.parent())
    }

    /// Returns a small number that no other class has, and that changes whenever this class or an ancestor is defined.
    /// Lookups can therefore be cached under it. It is 0 while the class is not defined.
    #[inline(always)]
    pub fn version(&self) -> usize {
        self.version.get()
    }

    pub fn define(
        self: &Rc<Self>,
        definition: Rc<Definition>,
        parent: Option<Rc<Self>>,
    ) -> Native<()> {
        if let Some(parent) = &parent {
            if parent.lineage().any(|class| Rc::ptr_eq(&class, self)) {
                return Err(thrown(format!("{} would extend itself", self.name)));
            }
            parent.children.borrow_mut().push(Rc::downgrade(self));
        }
        if let Some(old) = self.parent.replace(parent) {
            let mut children = old.children.borrow_mut();
            let this = children.iter().position(|child| child.as_ptr() == Rc::as_ptr(self));
            children.remove(this.expect("a parent knows its children"));
        }
        self.definitions.borrow_mut().push(definition);
        let mut changed = vec![self.clone()];
        while let Some(class) = changed.pop() {
            class.refresh();
            changed.extend(class.children.borrow().iter().filter_map(Weak::upgrade));
        }
        Ok(())
    }

    fn refresh(&self) {
        let inherited = self.parent().map_or(Vec::new(), |parent| parent.slots().clone());
        let own = self.definition().map_or(Vec::new(), |definition| definition.fields.clone());
        let mut slots = self.slots.borrow_mut();
        for field in inherited.into_iter().chain(own) {
            if !slots.contains(&field) {
                self.field_ids.borrow_mut().push(FieldId::of(&field));
                slots.push(field);
            }
        }
        LAST_VERSION.set(LAST_VERSION.get() + 1);
        self.version.set(LAST_VERSION.get());
    }

    pub fn slots(&self) -> Ref<'_, Vec<ImmutableString>> {
        self.slots.borrow()
    }

    #[inline]
    pub(super) fn field_ids(&self) -> Ref<'_, Vec<FieldId>> {
        self.field_ids.borrow()
    }

    pub fn slot_of(&self, field: &str) -> Option<usize> {
        self.slots().iter().position(|name| name == field)
    }

    /// Returns the methods of an instance, the nearest first, without those that are overridden. An
    /// `init` overrides every `init` above it, whatever their parameters.
    pub fn methods(self: &Rc<Self>) -> Vec<Rc<Method>> {
        let mut methods: Vec<Rc<Method>> = Vec::new();
        for definition in self.lineage().filter_map(|class| class.definition()) {
            let overrides = |near: &Method, far: &Method| {
                let (near, far) = (&near.signature, &far.signature);
                near.name == far.name
                    && (near.name == "init" || near.parameters.len() == far.parameters.len())
            };
            let mut more = definition.methods.clone();
            more.retain(|far| !methods.iter().any(|near| overrides(near, far)));
            methods.extend(more);
        }
        methods
    }

    /// Returns the nearest method with this name and number of parameters.
    pub fn method(self: &Rc<Self>, name: &str, parameters: usize) -> Option<Rc<Method>> {
        let fits = |method: &&Rc<Method>| {
            method.signature.name == name && method.signature.parameters.len() == parameters
        };
        self.lineage().find_map(|class| class.definition()?.methods.iter().find(fits).cloned())
    }
}
