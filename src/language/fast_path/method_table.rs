//! A cache of the compiled method that a call resolves to in each class.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::ImmutableString;

use super::entry::CompiledFunction;
use crate::language::classes::{Caller, Class};

/// The key of a method table. All call sites with the same key share one table.
#[derive(PartialEq, Eq, Hash)]
pub enum MethodCall {
    Named {
        name: ImmutableString,
        arguments: usize,
        caller: Caller,
    },
    /// The call of `init` for a new instance.
    Constructor {
        arguments: usize,
    },
}

/// Compiled methods, indexed by the [version](Class::version) of their class, so that an entry never goes stale.
#[derive(Default)]
pub struct MethodTable(RefCell<Vec<Option<Rc<CompiledFunction>>>>);

impl MethodTable {
    #[inline(always)]
    pub fn get(&self, class: &Class) -> Option<Rc<CompiledFunction>> {
        self.0.borrow().get(class.version())?.clone()
    }

    pub fn add(&self, class: &Class, method: Rc<CompiledFunction>) {
        let (mut methods, version) = (self.0.borrow_mut(), class.version());
        if methods.len() <= version {
            methods.resize(version + 1, None);
        }
        methods[version] = Some(method);
    }

    pub fn clear(&self) {
        self.0.take();
    }
}
