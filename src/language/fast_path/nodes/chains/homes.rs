//! Finds the array that a chain such as `a[i]`, `a.b[i]` or `a.b.push(c)` works on.

use std::rc::Rc;

use rhai::{Dynamic, Map};

use super::property::PropertyLink;
use crate::language::classes::Content;
use crate::language::fast_path::containers::{changeable_map, map_item, map_item_mut};
use crate::language::fast_path::slot::State;
use crate::language::fast_path::slots::Slots;
use crate::language::fast_path::value::Value;

/// A place that holds an array: a variable, or a property of one. Both methods return `None` if `work` does, or if the
/// value cannot be reached directly.
pub trait Home: 'static {
    /// Passes the value to `work` for reading. The value may be shared.
    fn read(&self, slots: &Slots, work: impl FnOnce(&Dynamic) -> Option<Value>) -> Option<Value>;

    /// Passes the value to `work`, which may change it unless it is shared or constant. If `is_root_unread` is true, a
    /// change to the variable's own value would be lost, so only an object such as an instance may be changed.
    fn change(
        &self,
        slots: &mut Slots,
        is_root_unread: bool,
        work: impl FnOnce(&mut Dynamic) -> Option<Value>,
    ) -> Option<Value>;
}

/// The variable in this slot.
pub struct InVariable(pub usize);

impl Home for InVariable {
    #[inline(always)]
    fn read(&self, slots: &Slots, work: impl FnOnce(&Dynamic) -> Option<Value>) -> Option<Value> {
        work(&slots.get(self.0).value)
    }

    #[inline(always)]
    fn change(
        &self,
        slots: &mut Slots,
        is_root_unread: bool,
        work: impl FnOnce(&mut Dynamic) -> Option<Value>,
    ) -> Option<Value> {
        let variable = slots.get_mut(self.0);
        let is_lost = is_root_unread && !variable.value.is_variant();
        if variable.state == State::Own && !is_lost { work(&mut variable.value) } else { None }
    }
}

/// A field of the instance, or an item of the map, that is in this slot.
pub struct InProperty(pub usize, pub Rc<PropertyLink>);

impl Home for InProperty {
    #[inline(always)]
    fn read(&self, slots: &Slots, work: impl FnOnce(&Dynamic) -> Option<Value>) -> Option<Value> {
        let variable = slots.get(self.0);
        let (content, map);
        work(match &variable.instance {
            Some(instance) => {
                content = self.1.cached_field(instance)?.content()?;
                let Content::Value(value) = &*content else { return None };
                value
            }
            None => {
                map = variable.value.read_lock::<Map>()?;
                map_item(&map, &self.1.text)?
            }
        })
    }

    #[inline(always)]
    fn change(
        &self,
        slots: &mut Slots,
        is_root_unread: bool,
        work: impl FnOnce(&mut Dynamic) -> Option<Value>,
    ) -> Option<Value> {
        let variable = slots.get_mut(self.0);
        let (mut content, mut map);
        work(match &variable.instance {
            Some(instance) => {
                content = self.1.cached_field(instance)?.content_mut()?;
                let Content::Value(value) = &mut *content else { return None };
                value
            }
            None if is_root_unread => return None,
            None => {
                map = changeable_map(&mut variable.value)?;
                map_item_mut(&mut map, &self.1.text)?
            }
        })
    }
}
