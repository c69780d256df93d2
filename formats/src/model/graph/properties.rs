//! Named values, in the order in which they were written.

use std::fmt;
use std::sync::Arc;

use super::Value;

/// The keys of a property list. Nodes that have the same keys share one copy.
pub(crate) type Keys = Arc<Vec<Arc<str>>>;

/// The properties of a node, graph, group or dump. No key occurs twice.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Properties {
    keys: Keys,
    values: Vec<Value>,
}

impl Properties {
    /// No properties.
    pub fn new() -> Self {
        Self::default()
    }

    /// `keys` must be distinct, and as many as `values`.
    pub(crate) fn from_parts(keys: Keys, values: Vec<Value>) -> Self {
        Self { keys, values }
    }

    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).map(|position| &self.values[position])
    }

    /// The text of a key whose value is a string or an enum constant.
    pub fn get_str(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// Sets a key. One that is already there keeps its place.
    pub fn insert(&mut self, key: impl Into<Arc<str>>, value: impl Into<Value>) {
        let key = key.into();
        if let Some(position) = self.position(&key) {
            self.values[position] = value.into();
        } else {
            Arc::make_mut(&mut self.keys).push(key);
            self.values.push(value.into());
        }
    }

    /// [`insert`](Self::insert), for chaining.
    #[must_use]
    pub fn with(mut self, key: impl Into<Arc<str>>, value: impl Into<Value>) -> Self {
        self.insert(key, value);
        self
    }

    /// The keys and their values, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> + Clone {
        self.shared_entries().map(|(key, value)| (&**key, value))
    }

    pub(crate) fn shared_entries(
        &self,
    ) -> impl ExactSizeIterator<Item = (&Arc<str>, &Value)> + Clone {
        self.keys.iter().zip(&self.values)
    }

    pub(crate) fn owned_entries(&self) -> impl Iterator<Item = (Arc<str>, Value)> {
        self.keys.iter().cloned().zip(self.values.iter().cloned())
    }

    /// How many properties there are.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.keys.iter().position(|known| &**known == key)
    }
}

impl<K: Into<Arc<str>>, V: Into<Value>> FromIterator<(K, V)> for Properties {
    /// A repeated key keeps its first place and its last value.
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut places = std::collections::HashMap::new();
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for (key, value) in entries {
            let key: Arc<str> = key.into();
            let place = *places.entry(Arc::clone(&key)).or_insert(keys.len());
            if place == keys.len() {
                keys.push(key);
                values.push(value.into());
            } else {
                values[place] = value.into();
            }
        }
        Self { keys: Arc::new(keys), values }
    }
}

impl fmt::Debug for Properties {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}
