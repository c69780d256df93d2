//! Which functions and statements ran, and how often, reported as GraalVM's `--coverage` does.

mod filter;
mod json;
mod lcov;
mod lines;
mod report;
mod text;
mod write;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::instrument::{Attached, Probe, Tool};
use seaglass_engine::{Charge, Engine, Section, Source, Span, Tags};

pub use self::filter::{Filter, Patterns};
pub use self::report::{
    Counted, Format, FunctionCoverage, Report, SourceCoverage, Style, UnknownFormat,
};
use crate::builtin_source::builtin_source;

/// About what a counter takes, with its place in a map.
const COUNTER_BYTES: usize = 80;

type Counter = Rc<Cell<u64>>;

/// A [`Tool`] with an inline counter on each function and each statement.
pub struct Coverage {
    filter: Filter,
    sources: RefCell<Sources>,
}

/// Code that is evaluated many times is one source, with one set of counters.
#[derive(Default)]
struct Sources {
    counters: Vec<SourceCounters>,
    by_content: HashMap<(String, Option<PathBuf>, String), usize>,
    /// Probes come source by source, so this spares hashing the text for each.
    latest: Option<(Arc<Source>, usize)>,
}

struct SourceCounters {
    source: Arc<Source>,
    functions: BTreeMap<(Span, Arc<str>), FunctionCounters>,
    /// The counters outlive the code, so a program could pile them up by redefining.
    charge: Charge,
}

struct FunctionCounters {
    calls: Counter,
    statements: BTreeMap<Span, Counter>,
}

impl Sources {
    fn counters_of(&mut self, engine: &Engine, source: &Arc<Source>) -> &mut SourceCounters {
        let index = match &self.latest {
            Some((latest, index)) if Arc::ptr_eq(latest, source) => *index,
            _ => {
                let path = source.path().map(PathBuf::from);
                let content = (source.name().to_owned(), path, source.text().to_owned());
                *self.by_content.entry(content).or_insert_with(|| {
                    let source = Arc::clone(source);
                    let functions = BTreeMap::new();
                    let charge = engine.budget().charge(source.text().len());
                    self.counters.push(SourceCounters { source, functions, charge });
                    self.counters.len() - 1
                })
            }
        };
        self.latest = Some((Arc::clone(source), index));
        &mut self.counters[index]
    }
}

impl Coverage {
    /// Covers the functions that pass `filter`.
    pub fn new(filter: Filter) -> Self {
        Self { filter, sources: RefCell::default() }
    }

    /// A copy of the counts so far.
    pub fn report(&self) -> Report {
        Report::new(self.sources.borrow().counters.iter().map(SourceCounters::coverage).collect())
    }

    /// The probe's counter, made if need be. `None` if it is not to be counted.
    fn counter(&self, engine: &Engine, probe: &Probe) -> Option<Counter> {
        let function = probe.function();
        if !probe.tags().intersects(Tags::ROOT | Tags::STATEMENT)
            || !self.filter.admits(engine.language(), function)
        {
            return None;
        }
        let builtin = || Section { source: builtin_source(engine), span: Span::default() };
        let Section { source, span } = function.section.clone().unwrap_or_else(builtin);
        let mut sources = self.sources.borrow_mut();
        let SourceCounters { functions, charge, .. } = sources.counters_of(engine, &source);
        let mut new_counter = || {
            charge.add(COUNTER_BYTES);
            Counter::default()
        };
        let counters = functions.entry((span, Arc::clone(&function.name))).or_insert_with(|| {
            FunctionCounters { calls: new_counter(), statements: BTreeMap::new() }
        });
        Some(Rc::clone(if probe.tags().contains(Tags::ROOT) {
            &counters.calls
        } else {
            counters.statements.entry(probe.section()?.span).or_insert_with(new_counter)
        }))
    }
}

impl SourceCounters {
    fn coverage(&self) -> SourceCoverage {
        let counted = |(&span, counter): (&Span, &Counter)| Counted {
            section: Section { source: Arc::clone(&self.source), span },
            count: counter.get(),
        };
        let functions = self.functions.iter().map(|((span, name), counters)| FunctionCoverage {
            name: Arc::clone(name),
            root: counted((span, &counters.calls)),
            statements: counters.statements.iter().map(counted).collect(),
        });
        SourceCoverage { source: Arc::clone(&self.source), functions: functions.collect() }
    }
}

impl Tool for Coverage {
    /// Code that never runs while the tool is enabled still counts, as not covered.
    fn discover(&self, engine: &Engine, probe: &Rc<Probe>) {
        self.counter(engine, probe);
    }

    fn instrument(&self, engine: &Engine, probe: &Rc<Probe>) -> Option<Attached> {
        Some(probe.attach_counter(engine, self.counter(engine, probe)?))
    }

    fn reset(&self) {
        let sources = self.sources.borrow();
        for function in sources.counters.iter().flat_map(|source| source.functions.values()) {
            function.statements.values().chain([&function.calls]).for_each(|count| count.set(0));
        }
    }
}
