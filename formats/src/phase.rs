//! Finds a graph by a loosely given phase name.
//!
//! A phase has other names in other versions of Graal: "Before lowering" is `Before phase
//! Lowering` in one and `Before phase HighTierLowering` in the next. So case, punctuation and the
//! word "phase" do not count, and the words asked for need only occur in order.

use std::collections::BTreeMap;

use crate::{Dump, Error, GraphEntry, GraphSelector};

/// How many phase names an error offers.
const SUGGESTIONS: usize = 8;

/// Better fits sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    SameWords,
    /// `inlining` for `After phase Inlining`.
    AfterIt,
    WordsInOrder,
}

impl Dump {
    /// The graph that best fits a phase name, and of equals the first in the outermost group.
    ///
    /// `Before X` also finds the graph in front of `After X`, and `first` and `last` mean what
    /// they say unless a phase has that name.
    pub fn find_phase(&self, phase: &str) -> Option<usize> {
        self.find_among(&self.graphs().iter().collect::<Vec<_>>(), phase)
    }

    /// The one graph that a selector means.
    pub fn find_graph(&self, selector: &GraphSelector) -> Result<usize, Error> {
        match selector {
            GraphSelector::Index(index) => self.entry(*index).map(|entry| entry.index),
            GraphSelector::Phase(phase) => self.find_phase(phase).ok_or_else(|| {
                self.not_found(format!("no phase is like \"{phase}\"; {}", self.some_phases()))
            }),
        }
    }

    /// All the graphs that a selector means: with none every graph, and with a phase name the
    /// best fit in each compilation of the file.
    pub fn select(&self, selector: Option<&GraphSelector>) -> Vec<usize> {
        match selector {
            None => (0..self.graphs().len()).collect(),
            Some(&GraphSelector::Index(index)) => {
                self.graphs().get(index).map(|entry| entry.index).into_iter().collect()
            }
            Some(GraphSelector::Phase(phase)) => {
                let mut compilations = BTreeMap::<_, Vec<_>>::new();
                for entry in self.graphs() {
                    let outermost = self.group_path(entry.index).first().copied();
                    compilations.entry(outermost).or_default().push(entry);
                }
                compilations.values().filter_map(|graphs| self.find_among(graphs, phase)).collect()
            }
        }
    }

    fn find_among(&self, graphs: &[&GraphEntry], phase: &str) -> Option<usize> {
        let wanted = words(phase);
        if let Some(found) = self.best_fit(graphs, phase, &wanted) {
            return Some(found.index);
        }
        let found = match wanted.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["first"] => graphs.first(),
            ["last"] => graphs.last(),
            ["before", _, ..] => {
                let after = [&["after".to_owned()], &wanted[1..]].concat();
                let after = self.best_fit(graphs, phase, &after)?;
                graphs.iter().rfind(|entry| entry.index < after.index && entry.group == after.group)
            }
            _ => None,
        };
        found.map(|entry| entry.index)
    }

    fn best_fit<'a>(
        &self,
        graphs: &[&'a GraphEntry],
        phase: &str,
        wanted: &[String],
    ) -> Option<&'a GraphEntry> {
        let fitting = graphs.iter().filter_map(|&entry| Some((fit(entry, phase, wanted)?, entry)));
        let best = fitting.min_by_key(|(fit, entry)| (*fit, self.group_path(entry.index).len()));
        best.map(|(_, entry)| entry)
    }

    fn some_phases(&self) -> String {
        let names = self.graphs().iter().take(SUGGESTIONS);
        let names: Vec<_> = names.map(|entry| format!("\"{}\"", entry.phase)).collect();
        match self.graphs().len() - names.len() {
            _ if names.is_empty() => "the file has no graphs".to_owned(),
            0 => format!("the file has {}", names.join(", ")),
            more => format!("the file has {} and {more} more", names.join(", ")),
        }
    }
}

fn fit(entry: &GraphEntry, phase: &str, wanted: &[String]) -> Option<Fit> {
    if entry.name.eq_ignore_ascii_case(phase) || entry.phase.eq_ignore_ascii_case(phase) {
        return Some(Fit::Exact);
    }
    let found = words(&entry.phase).concat();
    let joined = wanted.concat();
    if joined.is_empty() {
        None
    } else if found == joined {
        Some(Fit::SameWords)
    } else if found.strip_prefix("after") == Some(&joined) {
        Some(Fit::AfterIt)
    } else {
        let mut wanted = wanted.iter();
        let rest = wanted.try_fold(&*found, |rest, word| Some(rest.split_once(word.as_str())?.1));
        rest.map(|_| Fit::WordsInOrder)
    }
}

/// The lower-case words of a name, with `Phase` dropped wherever it ends one.
fn words(name: &str) -> Vec<String> {
    name.split(|character: char| !character.is_alphanumeric())
        .map(|word| word.to_lowercase().trim_end_matches("phase").to_owned())
        .filter(|word| !word.is_empty())
        .collect()
}
