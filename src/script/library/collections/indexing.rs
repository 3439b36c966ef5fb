//! `hash[key]`, around two habits of Rhai's.
//!
//! Rhai turns an unknown property, `hash.name`, into `hash["name"]`. And after a method such as
//! `hash[key].len()` it writes the value back, whether or not the method has changed it.

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;

use rhai::{
    Array, Dynamic, Engine, EvalAltResult, Expr, FuncRegistration, ImmutableString, Module,
    NativeCallContext, Position, RhaiFunc,
};
use rustc_hash::FxHashSet;

use super::fresh;
use super::{Hash, Key};
use crate::platform::ValueTag;
use crate::script::Native;
use crate::script::library::growth::{append_text, growth::append_array};

/// The tag of a copy of the default that nothing has been assigned to.
const NOT_STORED: ValueTag = ValueTag::MIN;

/// The tag of the key in a chain that goes on past the entry, and so assigns nothing to it.
pub const PASSED_KEY: ValueTag = ValueTag::MIN + 1;

thread_local! {
    /// The names of all properties in the code. No string of a script's shares their memory.
    static PROPERTY_NAMES: RefCell<FxHashSet<ImmutableString>> = RefCell::default();
}

/// Gives a property a name that an index can tell from any string.
pub fn mark_property(operand: &mut Expr) {
    let Expr::Property(property, _) = operand else { return };
    PROPERTY_NAMES.with_borrow_mut(|names| {
        property.2 = names.get(&property.2).cloned().unwrap_or_else(|| property.2.as_str().into());
        names.insert(property.2.clone());
    });
}

pub fn install(engine: &mut Engine) {
    let [hash, any, array] = [TypeId::of::<Hash>(), TypeId::of::<Dynamic>(), TypeId::of::<Array>()];
    let text = TypeId::of::<ImmutableString>();
    engine.register_raw_fn("index$get$", [hash, any], |context, arguments| {
        read(context.engine(), &arguments[0].clone_cast(), arguments[1])
    });
    // As a pure function it also takes a constant `Hash`, whose entries are not constant.
    let mut module = Module::new();
    FuncRegistration::new("index$set$").set_into_module_raw(
        &mut module,
        [hash, any, any],
        RhaiFunc::Method {
            func: Rc::new(|context: Option<NativeCallContext>, arguments: &mut [&mut Dynamic]| {
                refuse_property(arguments[1])?;
                let (key, value) = (arguments[1].take(), arguments[2].take());
                let context = context.expect("the function asks for its context");
                write_entry(&context, &arguments[0].clone_cast(), key, value).map(Dynamic::from)
            }),
            has_context: true,
            is_pure: true,
            is_volatile: true,
        },
    );
    engine.register_global_module(module.into());
    // `hash[key] += []` stores the default, though it has not changed it. For that, an op-assignment
    // must drop the tag, as those of numbers do.
    let untag = |value: &mut Dynamic| {
        if value.tag() == NOT_STORED {
            value.set_tag(0);
        }
    };
    engine.register_raw_fn("+=", [array, array], move |_, operands| {
        let more = operands[1].take().cast();
        untag(operands[0]);
        append_array(&mut *operands[0].as_array_mut()?, more)
    });
    engine.register_raw_fn("+=", [text, text], move |_, operands| {
        let more: ImmutableString = operands[1].take().cast();
        untag(operands[0]);
        append_text(&mut *operands[0].as_immutable_string_mut()?, &more)
    });
    for (symbol, decisive) in [("|=", true), ("&=", false)] {
        engine.register_raw_fn(symbol, [TypeId::of::<bool>(); 2], move |_, operands| {
            let is_decided = operands.iter().any(|operand| operand.as_bool() == Ok(decisive));
            *operands[0] = (is_decided == decisive).into();
            Ok(())
        });
    }
}

fn read(engine: &Engine, hash: &Hash, key: &Dynamic) -> Native<Dynamic> {
    refuse_property(key)?;
    if let Some(value) = hash.get(&Key::of(engine, key)?) {
        return Ok(value);
    }
    missing_entry(engine, hash).map(Dynamic::into_shared)
}

/// What a key that the hash does not have reads as.
pub fn missing_entry(engine: &Engine, hash: &Hash) -> Native<Dynamic> {
    let mut default = fresh(engine, hash.default_value())?;
    default.set_tag(NOT_STORED);
    Ok(default)
}

pub fn write_entry(
    context: &NativeCallContext,
    hash: &Hash,
    mut key: Dynamic,
    value: Dynamic,
) -> Native<()> {
    if key.tag() == PASSED_KEY {
        if value.is_unit() {
            return Ok(());
        }
        key.set_tag(0);
    }
    // Only a value that comes back from `read` is shared, and a stored one was changed in place.
    let is_written_back = value.is_shared();
    if is_written_back && hash.contains(&Key::of(context.engine(), &key)?) {
        return Ok(());
    }
    let mut value = value.flatten();
    if value.tag() == NOT_STORED && hash.default_value().type_id() == value.type_id() {
        value.set_tag(0);
        if is_written_back && context.call_native_fn("==", (value.clone(), hash.default_value()))? {
            return Ok(());
        }
    }
    hash.set(context.engine(), key, value)
}

/// With this error Rhai reports the property as unknown.
fn refuse_property(key: &Dynamic) -> Native<()> {
    let is_property = key.as_immutable_string_ref().is_ok_and(|key| {
        PROPERTY_NAMES.with_borrow(|names| names.get(&*key).is_some_and(|name| name.ptr_eq(&key)))
    });
    if is_property {
        return Err(EvalAltResult::ErrorIndexingType("Hash".to_owned(), Position::NONE).into());
    }
    Ok(())
}
