//! The error messages for lost changes, each with a hint on what to write instead.

use rhai::ImmutableString;

use crate::language::explained::Explained;
use crate::language::names::CLASS_SEPARATOR;
use crate::language::syntax::lexer::lex;
use crate::language::tree::{Link, written, written_links};

const SHARED: &str =
    "a `List`, a `Hash`, a `Set` and an instance of a class are shared, and so need none of this";

/// What a variable is a copy of, or may be mistaken for. `source` is the code of the variable or the item that was
/// copied, such as `grid[i]`.
#[derive(Debug)]
pub enum Origin {
    Argument {
        function: ImmutableString,
    },
    ClosureArgument,
    LoopItem {
        source: Option<String>,
    },
    Value {
        source: Option<String>,
    },
    /// A copy of the variable has been stored in an item, whose code is `item`, such as `grid[-1]`.
    Stored {
        item: String,
    },
    /// The variable belongs to a `fn`, and has the name of one outside it.
    OuterNamesake,
    /// The variable belongs to a method, and has the name of a field.
    FieldNamesake,
}

/// Returns the error for a change to a variable. `change` is the text after its name, such as `.n += 1`.
pub fn lost_in_variable(name: &str, origin: &Origin, change: &str) -> Explained {
    let is = |what: &str| format!("`{name}` is {what}, and nothing reads it afterwards");
    let cause = match origin {
        Origin::Argument { .. } => is("a copy of the argument"),
        Origin::ClosureArgument => is("a copy of the closure's argument"),
        Origin::LoopItem { .. } => is("a copy of the item"),
        Origin::Value { .. } => is("a copy of another value"),
        Origin::Stored { item } => {
            format!("`{item}` holds a copy of `{name}`, and nothing reads `{name}` afterwards")
        }
        Origin::OuterNamesake | Origin::FieldNamesake => is("a new variable of this function"),
    };
    let message = format!("this change is lost: {cause}");
    let hint = working_spelling(name, origin, change);
    match origin {
        Origin::OuterNamesake | Origin::FieldNamesake => Explained { message, hint },
        _ => Explained { message, hint: format!("{hint}\n{SHARED}") },
    }
}

fn working_spelling(name: &str, origin: &Origin, change: &str) -> String {
    let index = unused_index_name(change);
    match origin {
        Origin::Argument { function } if function.contains(CLASS_SEPARATOR) => {
            format!("return `{name}` and assign the result")
        }
        Origin::Argument { function } => format!(
            "return `{name}` and assign the result; or drop the parameter, write `this{}` and call `{name}.{function}(...)`",
            renamed(change, name, "this")
        ),
        Origin::ClosureArgument => format!(
            "make the closure give a new value, or change an array's items where they are: `items.for_each(|| this{})`",
            renamed(change, name, "this")
        ),
        Origin::LoopItem { source } => {
            let items = source.as_deref().unwrap_or("items");
            let item = format!("{items}[{index}]");
            format!(
                "change the item where it is: `for {index} in 0..{items}.len() {{ {item}{} }}` in an array, and `{items}[key]` in a `Hash`",
                renamed(change, name, &item)
            )
        }
        Origin::Value { source: Some(source) } => {
            format!("write `{source}{change}`, or store the copy afterwards: `{source} = {name}`")
        }
        Origin::Value { source: None } => {
            format!("change the item by its index or key, as in `items[{index}]{change}`")
        }
        Origin::Stored { item } => {
            format!("write `{item}{change}`, or store `{name}` after the change")
        }
        Origin::OuterNamesake => {
            format!("a `fn` cannot change the outer `{name}`: return the value, or use a closure")
        }
        Origin::FieldNamesake => format!("the field is written `this.{name}{change}`"),
    }
}

/// Returns a name for a loop's index that the code does not use.
fn unused_index_name(code: &str) -> &'static str {
    let lexed = lex(code);
    let is_unused = |name: &&str| lexed.code().all(|token| token.text != *name);
    ["i", "j", "k"].into_iter().find(is_unused).unwrap_or("index")
}

/// Returns the code with `new` in place of each use of the variable `old`.
fn renamed(code: &str, old: &str, new: &str) -> String {
    let mut text = code.to_owned();
    for token in lex(code).code().rev() {
        if token.text == old && !code[..token.start].ends_with('.') {
            text.replace_range(token.span(), new);
        }
    }
    text
}

pub fn lost_in_constant() -> Explained {
    Explained {
        message: "this change is lost: it is made to a copy of a constant".to_owned(),
        hint: format!("keep the value in a variable, declared with `let`\n{SHARED}"),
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
        "change the value where it is kept, by its index or its field, as in `items[i]`".to_owned()
    };
    Explained {
        message: "this change is lost: it is made to a copy that no variable holds".to_owned(),
        hint: format!("{hint}\n{SHARED}"),
    }
}
