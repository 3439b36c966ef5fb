//! The method that one way of calling runs, for each class that it has met.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::ImmutableString;

use super::entry::CompiledFunction;
use crate::language::classes::{Caller, Class};

/// All calls that are alike in this share a table.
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

/// The methods are kept under the [versions](Class::version) of their classes, so they cannot become
/// wrong.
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
