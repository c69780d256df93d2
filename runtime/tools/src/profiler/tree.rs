//! Samples, merged into a tree of calls.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::ops::AddAssign;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxHashMap;
use seaglass_engine::{SampledFrame, Section, Signature};

/// Deep recursion can make new paths without end. Past this many calls in the tree, a sample keeps
/// only its innermost.
const MOST_CALLS: usize = 500_000;

/// The samples of one run.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(crate) language: &'static str,
    pub(crate) period: Duration,
    pub(crate) missed: u64,
    pub(crate) started: SystemTime,
    pub(crate) clock: Instant,
    /// The first stands for the thread, and has the outermost calls as its callees.
    pub(crate) calls: Vec<Call>,
    /// Each sample's innermost call and its time since the start, if those are kept.
    pub(crate) hits: Option<Vec<(usize, Duration)>>,
    pub(crate) instructions: BTreeMap<(u32, u32), u64>,
    by_caller: FxHashMap<(usize, Label), usize>,
}

/// A function, as called along one path.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) label: Label,
    pub(crate) callees: Vec<usize>,
    /// The samples that it was anywhere in, and those that it was innermost in.
    pub(crate) total: Counts,
    pub(crate) own: Counts,
}

#[derive(Clone, Debug)]
pub(crate) enum Label {
    Function(Arc<Signature>),
    /// Something that is no function of the program's.
    Engine(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) enum Tier {
    Interpreted,
    Compiled,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) interpreted: u64,
    pub(crate) compiled: u64,
}

impl Label {
    pub(crate) const OUTER_CALLS: Self = Self::Engine("(outer calls)");

    pub(crate) fn of(frame: &SampledFrame) -> Self {
        Self::Function(Arc::clone(&frame.function))
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Function(function) => &function.name,
            Self::Engine(name) => name,
        }
    }

    pub(crate) fn section(&self) -> Option<&Section> {
        match self {
            Self::Function(function) => function.section.as_ref(),
            Self::Engine(_) => None,
        }
    }

    /// A function that is defined again and again at one place is one function to its author.
    pub(crate) fn key(&self) -> impl Eq + Hash {
        let place = self.section().map(|at| (at.source.name(), at.source.path(), at.span.start));
        (self.name(), place)
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Label {}

impl Hash for Label {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.name(), self.section().map(|at| at.span.start)).hash(hasher);
    }
}

impl Tier {
    pub(crate) fn of(frame: &SampledFrame) -> Self {
        if frame.is_compiled { Self::Compiled } else { Self::Interpreted }
    }
}

impl Counts {
    pub(crate) fn sum(self) -> u64 {
        self.interpreted + self.compiled
    }

    fn count(&mut self, tier: Tier) {
        match tier {
            Tier::Interpreted => self.interpreted += 1,
            Tier::Compiled => self.compiled += 1,
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.interpreted += other.interpreted;
        self.compiled += other.compiled;
    }
}

impl Call {
    fn new(label: Label) -> Self {
        Self { label, callees: Vec::new(), total: Counts::default(), own: Counts::default() }
    }
}

impl Profile {
    pub(crate) fn new(language: &'static str, period: Duration, keeps_hits: bool) -> Self {
        Self {
            language,
            period,
            missed: 0,
            started: SystemTime::now(),
            clock: Instant::now(),
            calls: vec![Call::new(Label::Engine("(root)"))],
            hits: keeps_hits.then(Vec::new),
            instructions: BTreeMap::new(),
            by_caller: FxHashMap::default(),
        }
    }

    /// How many samples it has.
    pub fn sample_count(&self) -> u64 {
        self.calls[0].total.sum()
    }

    /// How many of them lack their outer calls, because the stack was deeper than its limit or
    /// the profile had too many paths. The total times of those callers are too low.
    pub fn cut_sample_count(&self) -> u64 {
        let outer = self.by_caller.get(&(0, Label::OUTER_CALLS));
        outer.map_or(0, |&call| self.calls[call].total.sum())
    }

    /// How many of them each [instruction](seaglass_engine::Sample::instruction) has.
    pub fn instructions(&self) -> impl Iterator<Item = ((u32, u32), u64)> {
        self.instructions.iter().map(|(&instruction, &count)| (instruction, count))
    }

    /// Counts a sample, given outermost first. One with no frames is not counted.
    pub(crate) fn add(&mut self, path: &[(Label, Tier)], missed: u32) {
        self.missed += u64::from(missed);
        let Some((innermost, tier)) = path.last().cloned() else { return };
        let short = [(Label::OUTER_CALLS, tier), (innermost, tier)];
        let path = if self.calls.len() < MOST_CALLS { path } else { &short };
        let mut call = 0;
        self.calls[call].total.count(tier);
        for (label, tier) in path {
            call = self.callee(call, label);
            self.calls[call].total.count(*tier);
        }
        self.calls[call].own.count(tier);
        if let Some(hits) = &mut self.hits {
            hits.push((call, self.clock.elapsed()));
        }
    }

    fn callee(&mut self, caller: usize, label: &Label) -> usize {
        *self.by_caller.entry((caller, label.clone())).or_insert_with(|| {
            let callee = self.calls.len();
            self.calls.push(Call::new(label.clone()));
            self.calls[caller].callees.push(callee);
            callee
        })
    }

    /// The index and the depth, from 0, of each call that has this many samples: callers before
    /// their callees, and the callee with the most samples first.
    pub(crate) fn preorder(&self, least_samples: u64) -> impl Iterator<Item = (usize, usize)> {
        let mut pending = vec![(0, 0)];
        let with_root = std::iter::from_fn(move || {
            let (index, depth) = pending.pop()?;
            let samples = |callee: usize| self.calls[callee].total.sum();
            let mut callees = self.calls[index].callees.clone();
            callees.retain(|&callee| samples(callee) >= least_samples);
            callees.sort_by_key(|&callee| Reverse(samples(callee)));
            pending.extend(callees.into_iter().rev().map(|callee| (callee, depth + 1)));
            Some((index, depth))
        });
        with_root.skip(1).map(|(index, depth)| (index, depth - 1))
    }
}
