//! What each test of a query takes for granted, and what the graphs show of that.

use std::collections::BTreeSet;

use regex_automata::meta::Regex;
use rustc_hash::FxHashSet;
use seaglass_formats::Node;

use super::Caveat;
use super::evaluate::{is_in_file, is_in_function};
use super::syntax::{Expression, Key, NodeTest};
use super::words::PREFIXES;
use crate::Analysis;
use crate::advice::Lack;
use crate::stack::{Frame, WHOLE_FUNCTION_CAVEAT};

/// How alike a name must be to be suggested, from 0 to 1.
const LEAST_LIKENESS: f64 = 0.7;
/// How many names are kept to suggest from.
const MAX_NAMES: usize = 10_000;
const MAX_FUNCTIONS_LISTED: usize = 8;

/// What a test takes for granted.
#[derive(Debug, Clone)]
pub(super) enum Premise {
    /// Some node has one of these keys: that which is written, or that which IGV would read.
    Key(Vec<String>),
    /// Nodes have lines in this file, or in any guest file.
    Lines(Option<String>),
    Method(Regex, String),
    /// Nodes have indices in this function, or in any.
    Bytecode(Option<String>),
    /// What is searched for as a name is not this misspelt prefix.
    NoPrefix {
        written: String,
        prefix: &'static str,
    },
}

impl Premise {
    pub(super) fn all_of(written: &Expression, as_igv_reads_it: Option<&Expression>) -> Vec<Self> {
        let key_of = |test: &NodeTest| match test {
            NodeTest::Matches { key: Key::Dumped(key), .. }
            | NodeTest::Compares { key: Key::Dumped(key), .. } => Some(key.clone()),
            _ => None,
        };
        let spaced = as_igv_reads_it.and_then(|it| it.node_tests().into_iter().find_map(key_of));
        let premise = |test: &NodeTest| match test {
            NodeTest::Line { file, .. } => Some(Self::Lines(file.clone())),
            NodeTest::Method(pattern, text) => Some(Self::Method(pattern.clone(), text.clone())),
            NodeTest::Bytecode(test) => Some(Self::Bytecode(test.function.clone())),
            NodeTest::InStack(..) => Some(Self::Key(vec![Node::POSITION_KEY.into()])),
            NodeTest::Name(_, text) => {
                let (written, _) = text.split_once(':').filter(|_| !text.starts_with('"'))?;
                Some(Self::NoPrefix {
                    written: written.into(),
                    prefix: nearest(written, PREFIXES)?,
                })
            }
            _ => Some(Self::Key([key_of(test)?].into_iter().chain(spaced.clone()).collect())),
        };
        written.node_tests().into_iter().filter_map(premise).collect()
    }
}

/// What the graphs so far have shown of one premise.
#[derive(Debug, Default)]
pub(super) struct Evidence {
    holds: bool,
    /// While it does not hold, the names that the graphs have instead.
    names: BTreeSet<String>,
    /// Of the graphs that could not have held it, what the most complete one lacks, with advice.
    lack: Option<(Lack, String)>,
    /// Whether any graph has the sort of thing that it is about.
    could_hold: bool,
    pub(super) has_whole_functions: bool,
    /// A file in which the dump gives offsets and no lines.
    unplaced: Option<String>,
}

impl Evidence {
    pub(super) fn gather(&mut self, premise: &Premise, analysis: &Analysis) {
        let nodes = analysis.graph().nodes();
        match premise {
            Premise::Lines(file) => self.gather_lines(file.as_deref(), analysis),
            _ if self.holds => {}
            Premise::Key(keys) => {
                let own =
                    || nodes.iter().flat_map(|node| node.properties().iter()).map(|(key, _)| key);
                self.holds = own().any(|own| keys.iter().any(|key| own.eq_ignore_ascii_case(key)));
                if !self.holds {
                    self.remember(own().collect::<FxHashSet<_>>());
                }
            }
            Premise::Method(pattern, _) => {
                let frames = analysis.stacks().distinct_frames().iter();
                self.holds =
                    frames.filter_map(Frame::qualified_method).any(|it| pattern.is_match(&it));
                self.note_lack(analysis, |lack| lack == Lack::Positions);
            }
            Premise::Bytecode(function) => {
                for index in analysis.bytecodes().indices() {
                    self.could_hold = true;
                    self.holds |= is_in_function(&index, function.as_deref());
                    self.remember(index.function.as_deref());
                }
            }
            Premise::NoPrefix { .. } => {}
        }
    }

    fn gather_lines(&mut self, file: Option<&str>, analysis: &Analysis) {
        let frames = analysis.stacks().distinct_frames();
        for frame in frames.iter().filter(|frame| is_in_file(frame, file)) {
            self.holds = true;
            self.has_whole_functions |= frame.is_whole_function();
            if frame.needs_line() {
                self.unplaced = Some(frame.source().file_name().to_owned());
            }
        }
        if !self.holds {
            self.remember(frames.iter().map(|frame| frame.source().file_name()));
            self.note_lack(analysis, |_| true);
        }
    }

    /// Trees have no positions, so one graph that has them settles that they were recorded.
    fn note_lack(&mut self, analysis: &Analysis, matters: impl Fn(Lack) -> bool) {
        let Some(lack) = analysis.lack_of_positions().filter(|&lack| matters(lack)) else {
            self.could_hold = true;
            return;
        };
        let lack = if analysis.flow().is_tree() { Lack::Ir } else { lack };
        if self.lack.as_ref().is_none_or(|(known, _)| *known < lack) {
            self.lack = Some((lack, analysis.producer().advice(lack)));
        }
    }

    fn remember<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        for name in names {
            if self.names.len() < MAX_NAMES && !self.names.contains(name) {
                self.names.insert(name.to_owned());
            }
        }
    }

    pub(super) fn caveat(&self, premise: &Premise, has_hits: bool) -> Option<Caveat> {
        let names = || self.names.iter().map(String::as_str);
        let open = |text: String| Some(Caveat { text, leaves_answer_open: true });
        let absent = |fact: String, instead: Option<&str>| {
            let hint = instead.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            Some(Caveat { text: format!("{fact}{hint}"), leaves_answer_open: false })
        };
        match premise {
            Premise::Lines(_) if self.has_whole_functions => open(format!(
                "{WHOLE_FUNCTION_CAVEAT}, so `line:` cannot tell its lines apart; try `bytecode:`"
            )),
            Premise::Lines(_) if let Some(file) = &self.unplaced => open(format!(
                "the dump has offsets and no lines for {file}: put that file, unchanged, beside the dump"
            )),
            Premise::Bytecode(_) if self.holds && !has_hits => open(
                "only instructions that leave a frame state have an index; `bytecode:N+` also finds \
                 what follows one".into(),
            ),
            _ if self.holds => None,
            Premise::Bytecode(Some(function)) if self.could_hold => {
                let known: Vec<_> = names().take(MAX_FUNCTIONS_LISTED).collect();
                open(format!("no index is known in `{function}`, only in: {}", known.join(", ")))
            }
            Premise::Bytecode(_) => open("no bytecode index can be inferred from these graphs".into()),
            _ if let Some((_, advice)) = self.lack.as_ref().filter(|_| !self.could_hold) => open(advice.clone()),
            Premise::Lines(None) => open("no node has a guest line; name a file, as in `line:Main.java:6`".into()),
            Premise::Lines(Some(file)) => {
                let name = file.rsplit('/').next().unwrap_or(file);
                absent(format!("no node comes from `{file}`"), nearest(name, names()))
            }
            Premise::Method(_, text) => absent(format!("no node comes from a method `{text}`"), None),
            Premise::Key(keys) => {
                let names = || names().chain(Key::DERIVED);
                let instead = keys.iter().rev().find_map(|key| nearest(key, names()));
                absent(format!("no node has a property `{}`", keys[0]), instead)
            }
            Premise::NoPrefix { .. } if has_hits => None,
            Premise::NoPrefix { written, prefix } => absent(
                format!("`{written}:` is no test, so it was looked for in names"),
                Some(&format!("{prefix}:")),
            ),
        }
    }
}

fn nearest<'n>(wanted: &str, names: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    let wanted = wanted.to_lowercase();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&wanted, &name.to_lowercase());
    let alike = names.into_iter().map(|name| (likeness(name), name));
    let (_, name) =
        alike.filter(|&(it, _)| it >= LEAST_LIKENESS).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(name)
}
