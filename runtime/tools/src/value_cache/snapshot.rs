//! Deep copies of guest values, outside any heap.
//!
//! Objects are numbered in the order in which they are met. So two snapshots are equal exactly
//! when their values have the same contents and share objects in the same way.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_engine::{BigInteger, Engine, Exhausted, Identity, Key, Kinds, Root, Value};

use super::Refusal;

/// How many bytes of a string or a number count as one value.
const BYTES_PER_VALUE: usize = 64;

#[derive(PartialEq)]
pub(super) struct Snapshot {
    value: Item,
    /// Each object, record and vector that had not been met before.
    objects: Vec<Contents>,
}

#[derive(PartialEq)]
enum Contents {
    /// Sorted.
    Properties(Vec<(Name, Item)>),
    /// The language's key for the shape of a record or a vector, and what that holds.
    Instance(String, Vec<Item>),
}

#[derive(PartialEq)]
enum Item {
    /// A value that is the same word in every engine.
    Word(Value),
    Integer(BigInteger),
    Text(Box<str>),
    Float(u64),
    Function(Arc<str>),
    Singleton(String),
    Object(usize),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Index(i64),
    Text(String),
}

impl From<Exhausted> for Refusal {
    fn from(_: Exhausted) -> Self {
        Self::TooLarge
    }
}

/// Takes snapshots that share one numbering of objects.
#[derive(Default)]
pub(super) struct Camera {
    objects: Vec<Root>,
    numbers: FxHashMap<Value, usize>,
}

impl Camera {
    /// Each value that is copied is taken from `budget`.
    pub(super) fn take(
        &mut self,
        engine: &Engine,
        value: Value,
        budget: &mut usize,
    ) -> Result<Snapshot, Refusal> {
        let first = self.objects.len();
        let value = self.item(engine, value, budget)?;
        let mut objects = Vec::new();
        while let Some(object) = self.objects.get(first + objects.len()).map(Root::get) {
            objects.push(self.contents(engine, object, budget)?);
        }
        Ok(Snapshot { value, objects })
    }

    fn contents(
        &mut self,
        engine: &Engine,
        value: Value,
        budget: &mut usize,
    ) -> Result<Contents, Refusal> {
        let heap = engine.heap();
        if let Some(object) = value.as_object() {
            let mut names: Vec<Name> = object.keys(heap).into_iter().map(Name::new).collect();
            names.sort_unstable();
            let properties = names.into_iter().map(|name| {
                let value = object.get(heap, name.key()).expect("the object has listed this key");
                Ok((name, self.item(engine, value, budget)?))
            });
            return properties.collect::<Result<_, _>>().map(Contents::Properties);
        }
        let Some(Identity::Instance(key)) = engine.language().identify(engine, value) else {
            return Err(Refusal::Uncopyable);
        };
        let copy = |part| self.item(engine, part, budget);
        let items: Result<_, _> = match (value.as_record(), value.as_vector()) {
            (Some(record), _) => {
                (0..record.length()).map(|slot| record.get(slot)).map(copy).collect()
            }
            (_, Some(vector)) => vector.iter().map(copy).collect(),
            _ => Err(Refusal::Uncopyable),
        };
        Ok(Contents::Instance(key, items?))
    }

    /// Whether the objects that this has met are the very ones that `earlier` began with, and not
    /// just equal to them.
    pub(super) fn agrees_with(&self, earlier: &Self) -> bool {
        self.objects.iter().zip(&earlier.objects).all(|(own, other)| own.get() == other.get())
    }

    /// Builds the value of a snapshot that followed ones equal to those that this has taken.
    pub(super) fn develop(
        mut self,
        engine: &Engine,
        snapshot: &Snapshot,
    ) -> Result<Value, Refusal> {
        let (heap, first) = (engine.heap(), self.objects.len());
        for contents in &snapshot.objects {
            self.objects.push(heap.root(blank(engine, contents)?));
        }
        for (object, contents) in self.objects[first..].iter().map(Root::get).zip(&snapshot.objects)
        {
            self.fill(engine, object, contents)?;
        }
        self.value(engine, &snapshot.value)
    }

    fn fill(&self, engine: &Engine, blank: Value, contents: &Contents) -> Result<(), Refusal> {
        match contents {
            Contents::Properties(properties) => {
                let object = blank.as_object().expect("only an object has properties");
                for (name, item) in properties {
                    let value = self.value(engine, item)?;
                    match name {
                        Name::Text(name) => object.set_named(engine.heap(), name, value)?,
                        Name::Index(_) => object.set(engine.heap(), name.key(), value)?,
                    }
                }
            }
            Contents::Instance(_, items) => {
                for (index, item) in items.iter().enumerate() {
                    let value = self.value(engine, item)?;
                    blank.as_record().inspect(|record| record.set(index, value));
                    blank.as_vector().inspect(|vector| vector.set(index, value));
                }
            }
        }
        Ok(())
    }

    fn item(&mut self, engine: &Engine, value: Value, budget: &mut usize) -> Result<Item, Refusal> {
        let heap = engine.heap();
        let mut spend = |bytes: usize| {
            budget
                .checked_sub(1 + bytes / BYTES_PER_VALUE)
                .map(|left| *budget = left)
                .ok_or(Refusal::TooLarge)
        };
        Ok(match value.kind() {
            Kinds::TEXT => {
                let text = heap.text(value)?;
                spend(text.len())?;
                Item::Text(text.into())
            }
            Kinds::BIG => {
                let integer = heap.integer(value).unwrap_or_default().into_owned();
                spend(size_of_val(integer.as_sign_words().1))?;
                Item::Integer(integer)
            }
            kind => {
                spend(0)?;
                match kind {
                    _ if let Some(float) = value.as_float() => Item::Float(float.to_bits()),
                    Kinds::OBJECT | Kinds::FUNCTION | Kinds::SYMBOL
                        if let Some(Identity::Singleton(key)) =
                            engine.language().identify(engine, value) =>
                    {
                        Item::Singleton(key)
                    }
                    Kinds::FUNCTION
                        if engine.definition(value).is_some_and(|code| code.is_anonymous()) =>
                    {
                        return Err(Refusal::Uncopyable);
                    }
                    Kinds::FUNCTION => {
                        Item::Function(engine.function_name(value).unwrap_or_default())
                    }
                    Kinds::OBJECT => {
                        Item::Object(*self.numbers.entry(value).or_insert_with(|| {
                            self.objects.push(heap.root(value));
                            self.objects.len() - 1
                        }))
                    }
                    _ => Item::Word(value),
                }
            }
        })
    }

    fn value(&self, engine: &Engine, item: &Item) -> Result<Value, Refusal> {
        Ok(match item {
            Item::Word(value) => *value,
            Item::Integer(integer) => engine.heap().new_integer(integer.clone())?,
            Item::Text(text) => engine.heap().new_text(text)?,
            Item::Float(bits) => engine.heap().new_float(f64::from_bits(*bits)),
            Item::Function(name) => engine.function(name),
            Item::Singleton(key) => {
                engine.language().singleton(engine, key).ok_or(Refusal::Uncopyable)?
            }
            Item::Object(number) => self.objects[*number].get(),
        })
    }
}

/// A value that can hold these contents, which may lead back to it.
fn blank(engine: &Engine, contents: &Contents) -> Result<Value, Refusal> {
    let heap = engine.heap();
    let Contents::Instance(key, items) = contents else {
        return Ok(heap.new_empty_object().value());
    };
    match engine.language().shape_named(engine, key) {
        Some(shape) if shape.id().is_vector() => Ok(heap.new_vector(&shape, items.len())?.value()),
        Some(shape) if shape.members().len() == items.len() => {
            Ok(heap.new_record(&shape, []).value())
        }
        _ => Err(Refusal::Uncopyable),
    }
}

impl Name {
    fn new(text: String) -> Self {
        match Key::from_text(&text) {
            Key::Integer(index) => Self::Index(index),
            Key::Name(_) => Self::Text(text),
        }
    }

    fn key(&self) -> Key<'_> {
        match self {
            Self::Index(index) => Key::Integer(*index),
            Self::Text(text) => Key::Name(text),
        }
    }
}
