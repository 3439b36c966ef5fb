//! How a lazy sequence is shown: with its first items, where making those can do no harm.

use rhai::{Engine, NativeCallContext};

use crate::language::host::thrown;
use crate::language::values::inspect::{Layout, inspect};
use crate::language::values::lazy::{Extent, Laziness, Lazy};
use crate::language::{Host, Native};

const ITEMS_SHOWN: usize = 5;

pub fn install(engine: &mut Engine) {
    engine.register_type_with_name::<Lazy>("Lazy");
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |context: NativeCallContext, lazy: Lazy| -> Native<String> {
            let engine = context.engine();
            Host::of(engine).call_back(engine, |context| show(context, &lazy)).map_err(thrown)
        });
    }
}

fn show(context: &NativeCallContext, lazy: &Lazy) -> Native<String> {
    let (mut shown, mut has_ended) = (Vec::new(), false);
    if let Ok(mut items) = lazy.start(context.engine(), Extent::Preview) {
        while let Ok(next) = items.next(context) {
            has_ended = next.is_none();
            let Some(item) = next else { break };
            if shown.len() == ITEMS_SHOWN {
                break;
            }
            shown.push(inspect(context.engine(), &item, Layout::BRIEF).map_err(thrown)?);
        }
    }
    let name = if lazy.laziness == Laziness::Endless { "Lazy, endless" } else { "Lazy" };
    Ok(match (shown.is_empty(), has_ended) {
        (true, true) => "#<Lazy, empty>".to_owned(),
        (true, false) => format!("#<{name}>"),
        (false, true) => format!("#<{name}: {}>", shown.join(", ")),
        (false, false) => format!("#<{name}: {}, ...>", shown.join(", ")),
    })
}
