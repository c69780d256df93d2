//! A function's code as the cache sees it: its assignments, and whether it is the same as before.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::instrument::Probe;
use seaglass_engine::{Definition, Tags};

/// Equal for equal code, wherever it stands, however it is indented and whatever comments lie
/// between its statements. It is the code written out, not a hash, so it cannot collide.
pub(super) type Fingerprint = Arc<str>;

/// A function's nodes, children before their parents, so that each subtree is a range.
pub(super) struct Code {
    probes: Vec<Rc<Probe>>,
    /// For each node, where its subtree starts.
    firsts: Vec<usize>,
    /// For each node, what it adds to a fingerprint.
    words: Vec<String>,
}

/// A write of a variable that has a right side.
pub(super) struct Assignment<'code> {
    pub(super) write: &'code Rc<Probe>,
    /// Its last probe is that of the right side as a whole.
    pub(super) right_side: &'code [Rc<Probe>],
    pub(super) fingerprint: Fingerprint,
}

impl Assignment<'_> {
    /// The variables in scope whose names are words of the right side, each with its slot.
    /// A closure in it can have no others.
    pub(super) fn mentioned(&self) -> Vec<(Arc<str>, usize)> {
        let Some(section) = self.right_side.last().and_then(|whole| whole.section()) else {
            return Vec::new();
        };
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        let is_word = |name: &str| {
            let text = section.text();
            text.match_indices(name).any(|(at, _)| {
                !text[..at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter)
            })
        };
        let variables = self.write.function().variables.iter().enumerate();
        let mentioned =
            variables.filter(|(_, each)| each.scope.contains(section.span) && is_word(&each.name));
        // A later variable hides an earlier one.
        let by_name: BTreeMap<_, _> =
            mentioned.map(|(slot, each)| (Arc::clone(&each.name), slot)).collect();
        by_name.into_iter().collect()
    }
}

impl Code {
    /// Probes do not know their children, but sections nest as nodes do.
    pub(super) fn of(definition: &Definition) -> Self {
        let probes = definition.probes();
        let span = |node: usize| probes[node].section().map(|at| at.span).unwrap_or_default();
        let mut firsts = Vec::new();
        let mut words = Vec::new();
        let mut orphans = Vec::new();
        for (node, probe) in probes.iter().enumerate() {
            let outside = orphans.iter().rposition(|&other| !span(node).contains(span(other)));
            let children = orphans.split_off(outside.map_or(0, |last| last + 1));
            firsts.push(children.first().map_or(node, |&child| firsts[child]));
            words.push(word(probe, children.iter().map(|&child| &*probes[child]).collect()));
            orphans.push(node);
        }
        Self { probes, firsts, words }
    }

    pub(super) fn fingerprint(&self) -> Fingerprint {
        self.fingerprint_of(0..self.words.len())
    }

    pub(super) fn assignments(&self) -> impl Iterator<Item = Assignment<'_>> {
        self.probes.iter().enumerate().filter_map(|(node, write)| {
            let inside = self.firsts[node]..node;
            (write.tags().contains(Tags::WRITE) && !inside.is_empty()).then(|| Assignment {
                write,
                right_side: &self.probes[inside.clone()],
                fingerprint: self.fingerprint_of(inside),
            })
        })
    }

    fn fingerprint_of(&self, nodes: Range<usize>) -> Fingerprint {
        self.words[nodes].concat().into()
    }
}

/// A node's type, and the text that none of its children has, such as an operator or a literal.
/// A node with no tag only arranges others, so its text is keywords and comments.
fn word(probe: &Probe, children: Vec<&Probe>) -> String {
    let mut word = format!("{} {}", probe.node_type(), children.len());
    if let Some(section) = probe.section().filter(|_| !probe.tags().is_empty()) {
        let inner = children.iter().filter_map(|child| child.section()).map(|child| child.span);
        let starts = [section.span.start].into_iter().chain(inner.clone().map(|span| span.end));
        let ends = inner.map(|span| span.start).chain([section.span.end]);
        for (start, end) in starts.zip(ends) {
            let gap = section.source.text().get(start..end).unwrap_or(section.text());
            _ = write!(word, " {:?}", gap.trim());
        }
    }
    word + "\n"
}
