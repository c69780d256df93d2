//! Deep copies of guest values, outside any heap.
//!
//! Objects are numbered in the order in which they are met. So two snapshots are equal exactly
//! when their values have the same contents and share objects in the same way.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_engine::{BigInteger, Engine, Exhausted, Key, Kinds, Object, Root, Value};

/// How many bytes of a string or a number count as one value.
const BYTES_PER_VALUE: usize = 64;

#[derive(PartialEq)]
pub(super) struct Snapshot {
    value: Item,
    /// The properties of each object that had not been met before, sorted.
    objects: Vec<Vec<(Name, Item)>>,
}

#[derive(PartialEq)]
enum Item {
    /// A value that is the same word in every engine.
    Word(Value),
    Integer(BigInteger),
    Text(Box<str>),
    Function(Arc<str>),
    Object(usize),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Index(i64),
    Text(String),
}

/// A value is past what the cache will copy.
pub(super) struct TooLarge;

impl From<Exhausted> for TooLarge {
    fn from(_: Exhausted) -> Self {
        Self
    }
}

/// Takes snapshots that share one numbering of objects.
#[derive(Default)]
pub(super) struct Camera {
    objects: Vec<Root>,
    numbers: FxHashMap<Value, usize>,
}

fn as_object(root: &Root) -> Object {
    root.get().as_object().expect("only objects are numbered")
}

impl Camera {
    /// Each value that is copied is taken from `budget`.
    pub(super) fn take(
        &mut self,
        engine: &Engine,
        value: Value,
        budget: &mut usize,
    ) -> Result<Snapshot, TooLarge> {
        let (heap, first) = (engine.heap(), self.objects.len());
        let value = self.item(engine, value, budget)?;
        let mut objects = Vec::new();
        while let Some(object) = self.objects.get(first + objects.len()).map(as_object) {
            let mut names: Vec<Name> = object.keys(heap).into_iter().map(Name::new).collect();
            names.sort_unstable();
            let properties = names.into_iter().map(|name| {
                let value = object.get(heap, name.key()).expect("the object has listed this key");
                Ok((name, self.item(engine, value, budget)?))
            });
            objects.push(properties.collect::<Result<_, TooLarge>>()?);
        }
        Ok(Snapshot { value, objects })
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
    ) -> Result<Value, Exhausted> {
        let (heap, first) = (engine.heap(), self.objects.len());
        self.objects
            .extend(snapshot.objects.iter().map(|_| heap.root(heap.new_empty_object().value())));
        for (object, properties) in
            self.objects[first..].iter().map(as_object).zip(&snapshot.objects)
        {
            for (name, item) in properties {
                let value = self.value(engine, item)?;
                match name {
                    Name::Text(name) => object.set_named(heap, name, value)?,
                    Name::Index(_) => object.set(heap, name.key(), value)?,
                }
            }
        }
        self.value(engine, &snapshot.value)
    }

    fn item(
        &mut self,
        engine: &Engine,
        value: Value,
        budget: &mut usize,
    ) -> Result<Item, TooLarge> {
        let heap = engine.heap();
        let mut spend = |bytes: usize| {
            budget
                .checked_sub(1 + bytes / BYTES_PER_VALUE)
                .map(|left| *budget = left)
                .ok_or(TooLarge)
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

    fn value(&self, engine: &Engine, item: &Item) -> Result<Value, Exhausted> {
        match item {
            Item::Word(value) => Ok(*value),
            Item::Integer(integer) => engine.heap().new_integer(integer.clone()),
            Item::Text(text) => engine.heap().new_text(text),
            Item::Function(name) => Ok(engine.function(name)),
            Item::Object(number) => Ok(self.objects[*number].get()),
        }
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
