//! The errors for lost changes, each with the spelling that works.

use rhai::ImmutableString;

use crate::language::explained::Explained;
use crate::language::names::CLASS_SEPARATOR;
use crate::language::tree::{Link, written, written_links};

const SHARED: &str =
    "a `List`, a `Hash`, a `Set` and an instance of a class are shared, and so need none of this";

/// What a variable is a copy of. A source is the text of a variable, or of an item of one.
#[derive(Debug)]
pub enum Origin {
    Argument { function: ImmutableString },
    ClosureArgument,
    LoopItem { source: Option<String> },
    Value { source: Option<String> },
}

/// Returns the error for a change to a variable. `change` is the text after its name, such as `.n += 1`.
pub fn lost_in_variable(name: &str, origin: &Origin, change: &str) -> Explained {
    let (what, hint) = match origin {
        Origin::Argument { function } if function.contains(CLASS_SEPARATOR) => {
            ("the argument", format!("return `{name}` and assign the result"))
        }
        Origin::Argument { function } => (
            "the argument",
            format!(
                "return `{name}` and assign the result, or write `this{change}` and call `{name}.{function}(...)`"
            ),
        ),
        Origin::ClosureArgument => (
            "the closure's argument",
            format!("change an array's items where they are: `items.for_each(|| this{change})`"),
        ),
        Origin::LoopItem { source } => {
            let items = source.as_deref().unwrap_or("items");
            let hint = format!(
                "change the item where it is: `for i in 0..{items}.len() {{ {items}[i]{change} }}`, or `{items}[key]` in a `Hash`"
            );
            ("the item", hint)
        }
        Origin::Value { source: Some(source) } => (
            "another value",
            format!("write `{source}{change}`, or store the copy afterwards: `{source} = {name}`"),
        ),
        Origin::Value { source: None } => (
            "another value",
            format!("change the item by its index or key, as in `items[i]{change}`"),
        ),
    };
    Explained {
        message: format!(
            "this change is lost: `{name}` is a copy of {what}, and nothing reads it afterwards"
        ),
        hint: format!("{hint}\n{SHARED}"),
    }
}

/// Returns the error for a change to the temporary result of a method, a property or a range.
/// `path` leads from `root` to what is changed.
pub fn lost_in_result(root: &str, path: &[Link], action: &str) -> Explained {
    let as_index = |link: &Link| {
        let arguments = link.method().map_or(&[][..], |call| &call.args);
        match (link.method().map(|call| &call.name).or(link.property())?.as_str(), arguments) {
            ("first", []) => Some("[0]".to_owned()),
            ("last", []) => Some("[-1]".to_owned()),
            ("at" | "get", [key]) | ("fetch", [key, _]) => Some(format!("[{}]", written(key))),
            _ => None,
        }
    };
    let by_index =
        |link: &Link| as_index(link).unwrap_or_else(|| written_links(std::slice::from_ref(link)));
    let is_item = path.iter().all(|link| link.method().is_none() || as_index(link).is_some());
    let hint = if is_item && path.iter().any(|link| as_index(link).is_some()) {
        let is_fetched = path.iter().filter_map(Link::method).any(|call| call.name == "fetch");
        let default = if is_fetched { "; `Hash([])` gives each new key an array" } else { "" };
        format!(
            "an index changes the item where it is: `{root}{}{action}`{default}",
            path.iter().map(by_index).collect::<String>()
        )
    } else {
        "put the result into a variable first, or get to the item by its index, as in `items[i]`"
            .to_owned()
    };
    Explained {
        message: "this change is lost: it is made to a copy that no variable holds".to_owned(),
        hint: format!("{hint}\n{SHARED}"),
    }
}
