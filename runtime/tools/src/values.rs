//! Any language's values as tools show them. Nothing here runs the program, so a thunk stays one.
//!
//! A language's [`View`] comes first. Without one, a value's parts are what the heap shows.

use seaglass_engine::{Engine, Key, Value, Vector, View};

/// The first of a value's parts, which the value keeps alive.
#[derive(Default)]
pub(crate) struct Parts {
    pub(crate) shown: Vec<(String, Value)>,
    pub(crate) omitted: usize,
}

pub(crate) fn text(engine: &Engine, value: Value) -> String {
    let language = engine.language();
    language.view(engine, value).map_or_else(|| language.display(engine, value), |view| view.text)
}

pub(crate) fn type_name(engine: &Engine, value: Value) -> String {
    let language = engine.language();
    language
        .view(engine, value)
        .map_or_else(|| language.type_name(value).into(), |view| view.type_name)
}

/// What any value but an object holds by name, and by index.
fn contents(engine: &Engine, value: Value) -> (Vec<(String, Value)>, Option<Vector>) {
    if let Some(View { parts, items, .. }) = engine.language().view(engine, value) {
        return (parts, items);
    }
    let members = value.as_record().map(|record| {
        let shape = engine.heap().shape(record.shape());
        shape
            .members()
            .iter()
            .map(|member| (member.name().into(), record.get(member.slot())))
            .collect()
    });
    (members.unwrap_or_default(), value.as_vector())
}

/// `None` for a value that cannot be opened.
pub(crate) fn parts(engine: &Engine, value: Value, most: usize) -> Option<Parts> {
    let heap = engine.heap();
    if let Some(object) = value.as_object() {
        let keys = object.keys(heap);
        let omitted = keys.len().saturating_sub(most);
        let read = |key: String| object.get(heap, Key::from_text(&key)).map(|value| (key, value));
        return Some(Parts {
            shown: keys.into_iter().take(most).filter_map(read).collect(),
            omitted,
        });
    }
    let (named, items) = contents(engine, value);
    let count = named.len() + items.map_or(0, Vector::length);
    let indexed = items.into_iter().flat_map(Vector::iter).enumerate();
    let all = named.into_iter().chain(indexed.map(|(index, item)| (index.to_string(), item)));
    let shown = all.take(most).filter(|&(_, part)| part != Value::ABSENT).collect();
    (count > 0).then_some(Parts { shown, omitted: count.saturating_sub(most) })
}

pub(crate) fn part(engine: &Engine, value: Value, name: &str) -> Option<Value> {
    if let Some(object) = value.as_object() {
        return object.get(engine.heap(), Key::from_text(name));
    }
    let (named, items) = contents(engine, value);
    let part = match (Key::from_text(name), items) {
        (Key::Integer(index), Some(items)) => items.get(index as usize),
        (Key::Name("length"), Some(items)) => Value::wrapping_small(items.length() as i64),
        _ => named.into_iter().find(|(own, _)| own == name)?.1,
    };
    Some(part).filter(|&part| part != Value::ABSENT)
}
