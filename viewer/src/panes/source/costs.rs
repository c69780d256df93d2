//! The time and the code size that the gutter shows beside each function's first line, and the time
//! of each other line.

use std::collections::BTreeMap;

use seaglass_analysis::run::{Function, Run};
use seaglass_analysis::source::SourceName;

use crate::widgets;

pub(super) struct Costs {
    /// The functions that start on each line, where the run tells what they cost.
    functions: BTreeMap<u32, Vec<Function>>,
    /// The share of the run in each line's machine code.
    lines: BTreeMap<u32, f64>,
}

impl Costs {
    pub(super) fn new(run: &Run, source: &SourceName) -> Self {
        let mut lines = BTreeMap::<u32, Vec<Function>>::new();
        for function in run.functions_in(source) {
            let is_known = function.time().is_some_and(|time| time.own > 0.0)
                || function.code_size().is_some();
            if let Some(line) = function.place().and_then(|it| it.line()).filter(|_| is_known) {
                lines.entry(line).or_default().push(function.clone());
            }
        }
        Self { functions: lines, lines: run.line_time(source) }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.functions.is_empty() && self.lines.is_empty()
    }

    /// The time and the size, of which either may be empty.
    pub(super) fn texts(&self, line: u32) -> Option<[String; 2]> {
        let Some(functions) = self.functions.get(&line).map(|functions| functions.iter()) else {
            return Some([widgets::percent(*self.lines.get(&line)?), String::new()]);
        };
        let shares = functions.clone().filter_map(|function| Some(function.time()?.own));
        let share = shares.reduce(|sum, share| sum + share).map(widgets::percent);
        let size = functions.filter_map(Function::code_size).reduce(u64::saturating_add);
        Some([share, size.map(widgets::bytes)].map(Option::unwrap_or_default))
    }

    pub(super) fn explain(&self, line: u32) -> Option<String> {
        let own = self.lines.get(&line).map(|&share| {
            format!(
                "Line {line}: {} of the run's time is in its machine code",
                widgets::percent(share)
            )
        });
        let parts: Vec<String> = self.explain_functions(line).into_iter().chain(own).collect();
        (!parts.is_empty()).then(|| parts.join(". "))
    }

    fn explain_functions(&self, line: u32) -> Option<String> {
        let names: Vec<&str> = self.functions.get(&line)?.iter().map(Function::name).collect();
        let facts = self.texts(line)?.into_iter().zip(["of the run's time", "of machine code"]);
        let facts: Vec<String> = (facts.filter(|(amount, _)| !amount.is_empty()))
            .map(|(amount, what)| format!("{amount} {what}"))
            .collect();
        Some(widgets::one_line(&format!("{}: {}", names.join(", "), facts.join(", and "))))
    }
}
