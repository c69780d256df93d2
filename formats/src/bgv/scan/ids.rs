//! The ids of one graph's nodes, to check for repeats and for blocks that list strangers.

use rustc_hash::FxHashSet;

use crate::NodeId;

/// Ids below this take a bit each. Compilers count up from 0, so few ids are anything else.
const DENSE_IDS: usize = 1 << 22;
const WORD_BITS: usize = u64::BITS as usize;

#[derive(Default)]
pub(super) struct IdSet {
    words: Vec<u64>,
    /// The words that are not zero, so that clearing costs no more than filling did.
    used_words: Vec<usize>,
    sparse: FxHashSet<NodeId>,
}

impl IdSet {
    pub(super) fn clear(&mut self) {
        for word in self.used_words.drain(..) {
            self.words[word] = 0;
        }
        self.sparse = FxHashSet::default();
    }

    /// Says whether the id is new.
    pub(super) fn insert(&mut self, id: NodeId) -> bool {
        let Some((word, bit)) = dense_place(id) else { return self.sparse.insert(id) };
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        let before = self.words[word];
        if before == 0 {
            self.used_words.push(word);
        }
        self.words[word] = before | bit;
        before & bit == 0
    }

    pub(super) fn contains(&self, id: NodeId) -> bool {
        match dense_place(id) {
            Some((word, bit)) => self.words.get(word).is_some_and(|word| word & bit != 0),
            None => self.sparse.contains(&id),
        }
    }
}

fn dense_place(id: NodeId) -> Option<(usize, u64)> {
    let id = usize::try_from(id).ok().filter(|&id| id < DENSE_IDS)?;
    Some((id / WORD_BITS, 1 << (id % WORD_BITS)))
}
