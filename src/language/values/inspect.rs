//! Values as text: for the prompt, for `puts`, and for messages.

use std::collections::HashSet;
use std::fmt::Write;

use rhai::{Array, Dynamic, Engine, FnPtr, Map};
use unicode_width::UnicodeWidthStr;

use super::hash::{Hash, Set};
use super::heap::Heap;
use super::key::describe;
use super::list::List;
use crate::language::classes::Instance;
use crate::language::host::{Host, thrown};
use crate::language::integers::{Big, type_name};
use crate::language::names::{MEMOIZED, written_name};
use crate::numbers::{abridge, to_decimal};
use crate::support::interrupt::{Interrupt, Interrupted};

/// Anything nested deeper is shown as `...`.
const MAX_DEPTH: usize = 40;
/// In a terminal, a result is shortened to about this many characters, which is about a screenful.
const SCREEN_CHARACTERS: usize = 2_000;
const PAGE_CHARACTERS: usize = 50_000;
const BITS_IN_TEN_DIGITS: u64 = 33;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// The value is shown whole, on one line.
    Plain,
    /// The value is shortened if it is huge, and wrapped to `width`. Its first line starts after
    /// `margin` columns.
    Terminal { width: usize, margin: usize },
    /// The value is on one line, and is shortened only if it is too long even for a web page.
    Page,
}

impl Layout {
    /// The layout for a value inside a message.
    pub const BRIEF: Self = Self::Terminal { width: usize::MAX, margin: 0 };
}

pub fn inspect(engine: &Engine, value: &Dynamic, layout: Layout) -> Result<String, Interrupted> {
    let (width, margin, limit) = match layout {
        Layout::Plain => (usize::MAX, 0, None),
        Layout::Terminal { width, margin } => (width, margin, Some(SCREEN_CHARACTERS)),
        Layout::Page => (usize::MAX, 0, Some(PAGE_CHARACTERS)),
    };
    let interrupt = Host::of(engine).interrupt.clone();
    let (within, linked) = Default::default();
    let shape = Inspector { engine, interrupt, limit, room: limit, within, linked }.shape(value)?;
    let mut text = String::new();
    shape.write(&mut text, margin, width);
    Ok(text)
}

/// Returns a value as plain text. Unlike with [`inspect`], text is not quoted and `nil` is empty.
pub fn as_text(engine: &Engine, value: &Dynamic) -> Result<String, Interrupted> {
    if value.is_string() || value.is_char() || value.is_unit() {
        return Ok(value.flatten_clone().to_string());
    }
    let value = value.flatten_clone();
    if value.is_variant() && !value.is::<Big>() && !is_container(&value) {
        return Ok(describe(engine, "to_string", value));
    }
    inspect(engine, &value, Layout::Plain)
}

fn is_container(value: &Dynamic) -> bool {
    value.is::<Instance>()
        || value.is::<List>()
        || value.is::<Heap>()
        || Hash::within(value).is_some()
}

/// Returns what the instance's own `to_string` or `to_s` gives, if its class has one.
fn own_text(engine: &Engine, instance: &Instance) -> Result<Option<String>, Interrupted> {
    let own = ["to_string", "to_s"].into_iter().find_map(|name| instance.class().method(name, 0));
    let Some(method) = own else { return Ok(None) };
    Host::of(engine).call_back(engine, |context| {
        let text = method.call(context, &mut Dynamic::from(instance.clone()), &mut [])?;
        if !text.is_string() && !text.is_char() {
            let (class, found) = (&instance.class().name, type_name(engine, &text));
            return Err(thrown(format!(
                "the `to_string` of {class} must give a string, not {found}"
            )));
        }
        Ok(Some(text.to_string()))
    })
}

/// Returns what `puts` writes. As in Ruby, text that ends its own line gets no second line ending.
pub fn as_line(engine: &Engine, value: &Dynamic) -> Result<String, Interrupted> {
    let mut text = as_text(engine, value)?;
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

/// Returns a literal that reads back as `text`, with no control characters that a terminal would
/// obey.
pub fn quoted(text: &str, quote: char) -> String {
    let mut literal = String::from(quote);
    for character in text.chars() {
        match character {
            '\n' | '\r' | '\t' | '\\' => literal.extend(character.escape_default()),
            _ if character == quote => literal.extend(['\\', quote]),
            _ if character.is_control() => drop(write!(literal, "\\x{:02x}", u32::from(character))),
            _ => literal.push(character),
        }
    }
    literal.push(quote);
    literal
}

struct Inspector<'a> {
    engine: &'a Engine,
    interrupt: Interrupt,
    /// Roughly how many characters to show, if the result may be shortened.
    limit: Option<usize>,
    /// What is left of the limit.
    room: Option<usize>,
    /// The addresses of the arrays and maps being shown, to notice one inside itself.
    within: Vec<usize>,
    /// The addresses of the instances that were shown with other instances inside them. Each is shown in full only
    /// once, since a graph can have far more paths than instances.
    linked: HashSet<usize>,
}

impl Inspector<'_> {
    fn shape(&mut self, value: &Dynamic) -> Result<Shape, Interrupted> {
        self.interrupt.check()?;
        if let Some(array) = value.read_lock::<Array>() {
            let address = std::ptr::from_ref(&*array).addr();
            return self.list(("[", "]"), address, array.iter().map(|item| (String::new(), item)));
        }
        if let Some(map) = value.read_lock::<Map>() {
            let entries = map.iter().map(|(key, item)| (format!("{}: ", quoted(key, '"')), item));
            return self.list(("#{", "}"), std::ptr::from_ref(&*map).addr(), entries);
        }
        if let Some(set) = value.read_lock::<Set>() {
            return self.list(
                ("Set[", "]"),
                set.0.address(),
                set.items().iter().map(|item| (String::new(), item)),
            );
        }
        if let Some(hash) = value.read_lock::<Hash>() {
            let entries = hash.entries();
            let shown = self.room.map_or(entries.len(), |room| room + 1);
            let keys = entries
                .iter()
                .take(shown)
                .map(|entry| inspect(self.engine, &entry.key, Layout::Plain));
            let mut keys = keys.collect::<Result<Vec<_>, _>>()?.into_iter();
            let labelled = entries
                .iter()
                .map(|entry| (keys.next().unwrap_or_default() + " => ", &entry.value));
            return self.list(("{", "}"), hash.address(), labelled);
        }
        if let Some(list) = List::within(value) {
            // A `to_string` may change the list, so its items are copied first.
            let Ok(items) = list.to_array() else { return Ok(self.text("List[...]".to_owned())) };
            return self.list(
                ("List[", "]"),
                list.address(),
                items.iter().map(|it| (String::new(), it)),
            );
        }
        if let Some(heap) = value.read_lock::<Heap>().map(|heap| heap.clone()) {
            let Ok(items) = heap.items(self.engine) else {
                return Ok(self.text("Heap[...]".to_owned()));
            };
            return self.list(
                ("Heap[", "]"),
                heap.address(),
                items.iter().map(|it| (String::new(), it)),
            );
        }
        if let Some(instance) = Instance::within(value) {
            return self.instance(&instance);
        }
        let text = self.atom(&value.flatten_clone())?;
        Ok(self.text(text))
    }

    fn text(&mut self, text: String) -> Shape {
        self.room = self.room.map(|room| room.saturating_sub(text.len() + 2));
        Shape::Atom(text)
    }

    fn instance(&mut self, instance: &Instance) -> Result<Shape, Interrupted> {
        if let Some(text) = own_text(self.engine, instance)? {
            return Ok(self.text(text));
        }
        let (name, fields) = (&instance.class().name, instance.values());
        if fields.is_empty() {
            return Ok(self.text(format!("#<{name}>")));
        }
        self.linked.extend(&self.within);
        if self.linked.contains(&instance.address()) {
            return Ok(self.text(format!("#<{name} ...>")));
        }
        let entries = fields.iter().map(|(field, value)| (format!("{field}: "), value));
        self.list((&format!("#<{name} "), ">"), instance.address(), entries)
    }

    fn list<'v>(
        &mut self,
        brackets: (&str, &'static str),
        address: usize,
        entries: impl ExactSizeIterator<Item = (String, &'v Dynamic)>,
    ) -> Result<Shape, Interrupted> {
        let size = entries.len();
        if size > 0 && (self.within.len() >= MAX_DEPTH || self.within.contains(&address)) {
            return Ok(Shape::Atom(format!("{}...{}", brackets.0, brackets.1)));
        }
        self.room = self.room.map(|room| room.saturating_sub(4));
        self.within.push(address);
        let mut items = Vec::new();
        for (label, value) in entries {
            if self.room == Some(0) {
                items.push(Item {
                    label: String::new(),
                    shape: Shape::Atom(format!("... ({size} items)")),
                });
                break;
            }
            items.push(Item { label, shape: self.shape(value)? });
        }
        self.within.pop();
        let inside: usize = items.iter().map(|item| item.width() + 2).sum();
        let width = brackets.0.len() + inside.saturating_sub(2) + brackets.1.len();
        Ok(Shape::List { brackets: (brackets.0.to_owned(), brackets.1), items, width })
    }

    fn atom(&self, value: &Dynamic) -> Result<String, Interrupted> {
        if let Some(big) = value.read_lock::<Big>() {
            if self
                .limit
                .is_none_or(|digits| big.0.bits() <= digits as u64 * BITS_IN_TEN_DIGITS / 10)
            {
                return to_decimal(&big.0, &self.interrupt);
            }
            let ends = abridge(&big.0, &self.interrupt)?;
            return Ok(format!("{}...{} ({} digits)", ends.head, ends.tail, ends.digits));
        }
        if let Ok(text) = value.as_immutable_string_ref() {
            return Ok(match self.limit.and_then(|limit| text.char_indices().nth(limit)) {
                Some((cut, _)) => format!(
                    "{}... ({} characters)",
                    quoted(&text[..cut], '"'),
                    text.chars().count()
                ),
                None => quoted(&text, '"'),
            });
        }
        if let Some(function) = value.read_lock::<FnPtr>() {
            let name = quoted(written_name(function.fn_name()), '"');
            return Ok(if function.is_anonymous() || function.fn_name() == MEMOIZED {
                "#<closure>".to_owned()
            } else {
                format!("Fn({name})")
            });
        }
        Ok(if value.is_unit() {
            "nil".to_owned()
        } else if let Ok(character) = value.as_char() {
            quoted(&character.to_string(), '\'')
        } else if let Ok(float) = value.as_float() {
            format!("{float:?}")
        } else if value.is_int() || value.is_bool() {
            value.to_string()
        } else {
            describe(self.engine, "to_debug", value.clone())
        })
    }
}

enum Shape {
    Atom(String),
    List { brackets: (String, &'static str), items: Vec<Item>, width: usize },
}

struct Item {
    label: String,
    shape: Shape,
}

impl Item {
    fn width(&self) -> usize {
        self.label.width()
            + match &self.shape {
                Shape::Atom(text) => text.width(),
                Shape::List { width, .. } => *width,
            }
    }
}

impl Shape {
    /// Writes the shape from column `start` on, wrapped at column `limit`. A list that does not fit is filled like a
    /// paragraph if it holds only unlabelled atoms, and gets a line for each item otherwise.
    fn write(&self, text: &mut String, start: usize, limit: usize) {
        let (brackets, items, width) = match self {
            Self::Atom(atom) => return text.push_str(atom),
            Self::List { brackets, items, width } => (brackets, items, width),
        };
        let fits = start + width < limit;
        let fills =
            items.iter().all(|item| item.label.is_empty() && matches!(item.shape, Self::Atom(_)));
        let indent = start + brackets.0.len();
        let mut column = indent;
        text.push_str(&brackets.0);
        for (index, item) in items.iter().enumerate() {
            if index > 0 && (fits || (fills && column + 2 + item.width() + 1 < limit)) {
                text.push_str(", ");
                column += 2;
            } else if index > 0 {
                text.push_str(",\n");
                text.push_str(&" ".repeat(indent));
                column = indent;
            }
            text.push_str(&item.label);
            item.shape.write(
                text,
                column + item.label.width(),
                if fits { usize::MAX } else { limit },
            );
            column += item.width();
        }
        text.push_str(brackets.1);
    }
}
