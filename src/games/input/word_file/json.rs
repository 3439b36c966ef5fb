//! Finds the list of words in a JSON file.

use serde_json::{Map, Value};

use super::table::named_for_words;
use super::{BadWordFile, is_remark};

/// Returns the entries of the list in `text`. If `column` is given, only the values under keys of
/// that name count.
pub fn entries(text: &str, column: Option<&str>) -> Result<Vec<String>, BadWordFile> {
    let uncommented: Vec<&str> =
        text.lines().map(|line| if is_remark(line) { "" } else { line }).collect();
    let uncommented = uncommented.join("\n");
    let values: Result<Vec<Value>, _> =
        serde_json::Deserializer::from_str(&uncommented).into_iter().collect();
    let mut values = values.map_err(|error| BadWordFile::Json(error.to_string()))?;
    if let Some(column) = column {
        let mut found = Vec::new();
        for value in &mut values {
            take_named(value, column, &mut found);
        }
        if found.is_empty() {
            return Err(BadWordFile::NoColumn(column.to_owned()));
        }
        return list(if matches!(found[..], [Value::Object(_)]) {
            found.remove(0)
        } else {
            Value::Array(found)
        });
    }
    // A file with several top-level values is in the JSON Lines format, and is read as one array.
    list(if values.len() == 1 { values.remove(0) } else { Value::Array(values) })
}

fn take_named(value: &mut Value, name: &str, found: &mut Vec<Value>) {
    match value {
        Value::Object(fields) if fields.contains_key(name) => found.push(fields[name].take()),
        Value::Object(fields) => {
            fields.values_mut().for_each(|inner| take_named(inner, name, found))
        }
        Value::Array(items) => items.iter_mut().for_each(|inner| take_named(inner, name, found)),
        _ => {}
    }
}

fn list(value: Value) -> Result<Vec<String>, BadWordFile> {
    match value {
        Value::Array(items) => {
            let mut entries = Vec::with_capacity(items.len());
            for item in items {
                match item {
                    Value::String(entry) => entries.push(entry),
                    Value::Object(fields) => entries.extend(word_field(&fields)?),
                    nested => entries.extend(list(nested)?),
                }
            }
            Ok(entries)
        }
        Value::Object(fields) => list_within(fields),
        _ => Ok(Vec::new()),
    }
}

/// Returns the list in an object. The object either wraps the list, perhaps beside a description,
/// or has the words as its keys.
fn list_within(mut fields: Map<String, Value>) -> Result<Vec<String>, BadWordFile> {
    let lists: Vec<String> =
        fields.iter().filter(|(_, value)| holds_list(value)).map(|(key, _)| key.clone()).collect();
    let named = named_for_words(lists.iter().map(String::as_str))
        .filter(|&at| lists[at].eq_ignore_ascii_case("words"));
    let inner = fields
        .iter()
        .find(|(key, value)| value.is_object() && key.to_lowercase().ends_with("words"))
        .map(|(key, _)| key.clone());
    match (&lists[..], named) {
        ([], _)
            if let Some(inner) = inner
                && (!fields.values().all(Value::is_object) || fields.len() == 1) =>
        {
            list(fields[&inner].take())
        }
        ([], _) => Ok(fields.into_iter().map(|(key, _)| key).collect()),
        ([only], _) => list(fields[only].take()),
        (_, Some(named)) => list(fields[&lists[named]].take()),
        _ => Err(BadWordFile::SeveralLists(lists.into_iter().take(5).collect())),
    }
}

fn holds_list(value: &Value) -> bool {
    match value {
        Value::Array(items) => {
            items.iter().any(|item| item.is_string() || item.is_array() || item.is_object())
        }
        Value::Object(fields) => fields.values().any(holds_list),
        _ => false,
    }
}

fn word_field(fields: &Map<String, Value>) -> Result<Option<String>, BadWordFile> {
    let texts: Vec<(&str, &str)> =
        fields.iter().filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))).collect();
    match named_for_words(texts.iter().map(|(key, _)| *key)) {
        Some(named) => Ok(Some(texts[named].1.to_owned())),
        None if texts.len() <= 1 => Ok(texts.first().map(|(_, text)| (*text).to_owned())),
        None => Err(BadWordFile::SeveralFields(
            texts.iter().take(5).map(|(key, _)| (*key).to_owned()).collect(),
        )),
    }
}
