//! The classes and top-level constants of a session, or of a module.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::{Dynamic, ImmutableString};

use super::classes::Class;
use super::values::loans::is_array_or_map;

/// The table of classes and constants. Code refers to each through its entry here, which can exist before the
/// definition, and stays the same after a redefinition.
#[derive(Debug, Default)]
pub struct Globals {
    classes: RefCell<BTreeMap<ImmutableString, Rc<Class>>>,
    constants: RefCell<BTreeMap<ImmutableString, Rc<Constant>>>,
}

impl Globals {
    pub fn class(&self, name: &str) -> Rc<Class> {
        self.classes.borrow_mut().entry(name.into()).or_insert_with(|| Class::named(name)).clone()
    }

    pub fn defined_classes(&self) -> Vec<Rc<Class>> {
        self.classes.borrow().values().filter(|class| class.is_defined()).cloned().collect()
    }

    pub fn defined_class(&self, name: &str) -> Option<Rc<Class>> {
        self.classes.borrow().get(name).filter(|class| class.is_defined()).cloned()
    }

    pub fn constant(&self, name: &str) -> Rc<Constant> {
        let undefined = || Rc::new(Constant { name: name.into(), value: RefCell::default() });
        self.constants.borrow_mut().entry(name.into()).or_insert_with(undefined).clone()
    }

    /// Returns the name of each constant, with a copy of its value.
    pub fn defined_constants(&self) -> Vec<(ImmutableString, Dynamic)> {
        let constants = self.constants.borrow();
        constants
            .iter()
            .filter_map(|(name, constant)| Some((name.clone(), constant.copy()?)))
            .collect()
    }

    pub fn has_constant(&self, name: &str) -> bool {
        self.constants.borrow().get(name).is_some_and(|it| it.value.borrow().is_some())
    }
}

#[derive(Debug)]
pub struct Constant {
    pub name: ImmutableString,
    value: RefCell<Option<ConstantValue>>,
}

#[derive(Debug)]
struct ConstantValue {
    own: Dynamic,
    /// A shared copy of an array or a map, which all running functions read. It is locked while a method runs on it, so
    /// `own` is kept too.
    lent: OnceCell<Dynamic>,
}

impl Constant {
    pub fn define(&self, value: Dynamic) {
        self.value.replace(Some(ConstantValue { own: value, lent: OnceCell::new() }));
    }

    pub fn copy(&self) -> Option<Dynamic> {
        self.value.borrow().as_ref().map(|value| value.own.clone())
    }

    /// Returns the value, marked as constant. An array or a map comes as a shared value, so that it
    /// is not copied.
    #[inline]
    pub fn lend(&self) -> Option<Dynamic> {
        let value = self.value.borrow();
        let ConstantValue { own, lent } = value.as_ref()?;
        if is_array_or_map(own) {
            let lent = lent.get_or_init(|| own.clone().into_read_only().into_shared());
            if !lent.is_locked() {
                return Some(lent.clone());
            }
        }
        Some(own.clone().into_read_only())
    }
}
