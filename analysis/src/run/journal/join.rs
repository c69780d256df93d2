//! Ties a trace's events to the compilations in the dumps.
//!
//! From GraalVM 25 on, and in our own runtime, a line has its compilation's number. Before that,
//! the lines and the dumps of one call target are paired in order where they agree in tier and
//! size, and there are equally many. What could be of several compilations is tied to none.

use std::collections::hash_map::Entry as Slot;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use seaglass_formats::{Happening, TraceEvent};

use super::{Entry, Journal, Link};
use crate::compilations::{Compilation, Ending};
use crate::dialect;

/// The line with which a compilation ended.
#[derive(Clone, Copy)]
pub(in crate::run) struct Outcome {
    pub(in crate::run) topic: usize,
    pub(in crate::run) event: TraceEvent,
    pub(in crate::run) has_failed: bool,
    pub(in crate::run) is_inferred: bool,
    number: u32,
}

pub(in crate::run) struct Joins {
    /// For each compilation.
    pub(in crate::run) outcomes: Vec<Option<Outcome>>,
    /// For each topic, a number for its call target, if that has a dump.
    targets: Vec<Option<usize>>,
    /// By target and id. Of two processes that have both alike, neither can be told.
    numbered: FxHashMap<(usize, u64), Option<usize>>,
    inferred: FxHashMap<u32, usize>,
}

impl Joins {
    pub(in crate::run) fn new(journal: &Journal) -> Self {
        let all = &journal.compilations;
        let mut dumped = FxHashMap::<&str, usize>::default();
        let mut of_targets: Vec<Vec<usize>> = Vec::new();
        let mut numbered = FxHashMap::default();
        for (position, compilation) in all.iter().enumerate() {
            let target = *dumped.entry(&compilation.identity().target).or_insert(of_targets.len());
            of_targets.resize_with(dumped.len(), Vec::new);
            of_targets[target].push(position);
            if let Some(id) = compilation.id() {
                numbered.entry((target, id)).and_modify(|it| *it = None).or_insert(Some(position));
            }
        }
        let mut by_name = FxHashMap::default();
        let targets = journal.topics.iter().map(|topic| {
            *by_name.entry(topic.name.as_deref()?).or_insert_with_key(|name| {
                dumped.get(&*dialect::of(&**topic).target_name(name).target).copied()
            })
        });
        let (targets, outcomes) = (targets.collect(), vec![None; all.len()]);
        let mut joins = Self { outcomes, targets, numbered, inferred: FxHashMap::default() };

        let mut unnumbered: Vec<Vec<Outcome>> = vec![Vec::new(); of_targets.len()];
        for (Entry { number, .. }, topic, &event) in journal.entries() {
            let happening = journal.topics[topic].happening;
            if let (Happening::Done | Happening::Failed, Some(target)) =
                (happening, joins.targets[topic])
            {
                let (has_failed, is_inferred) =
                    (happening == Happening::Failed, event.compilation().is_none());
                let outcome = Outcome { topic, event, has_failed, is_inferred, number };
                match joins.by_number(topic, &event) {
                    Some(compilation) => joins.outcomes[compilation] = Some(outcome),
                    // With so many more lines than dumps, none could be paired.
                    None if unnumbered[target].len() > MOST_LINES => {}
                    None => unnumbered[target].extend(is_inferred.then_some(outcome)),
                }
            }
        }
        for (compilations, lines) in of_targets.into_iter().zip(unnumbered) {
            if lines.len() <= MOST_LINES {
                joins.infer(journal, compilations, lines);
            }
        }
        joins
    }

    fn by_number(&self, topic: usize, event: &TraceEvent) -> Option<usize> {
        *self.numbered.get(&(self.targets[topic]?, event.compilation()?))?
    }

    /// The compilation that an event names, or with whose end it was paired.
    pub(in crate::run) fn link(&self, entry: Entry, topic: usize, event: &TraceEvent) -> Link {
        let exact = self.by_number(topic, event).map(|it| Link::new(it, false));
        exact
            .or_else(|| Some(Link::new(*self.inferred.get(&entry.number)?, true)))
            .unwrap_or(Link::NONE)
    }

    fn infer(&mut self, journal: &Journal, mut dumps: Vec<usize>, mut lines: Vec<Outcome>) {
        let all = &journal.compilations;
        dumps.retain(|&dump| self.outcomes[dump].is_none());
        dumps.sort_by_key(|&dump| all[dump].id());
        let is_whole = |it: &Compilation| *it.ending() == Ending::Whole;
        let final_nodes = |it: &Compilation| Some(it.phases().last()?.entry().nodes as u64);
        let tier = |line: &Outcome| journal.topics[line.topic].tier;
        let mut pairs = pair_off(
            (&mut dumps, |&dump| {
                is_whole(&all[dump]).then(|| (all[dump].tier(), final_nodes(&all[dump])))
            }),
            (&mut lines, |line| (!line.has_failed).then(|| (tier(line), line.event.final_nodes()))),
        );
        // A dump that stops early may not show its tier.
        pairs.extend(pair_off(
            (&mut dumps, |&dump| (!is_whole(&all[dump])).then_some(())),
            (&mut lines, |line| line.has_failed.then_some(())),
        ));
        pairs.extend(pair_off(
            (&mut dumps, |&dump| is_whole(&all[dump]).then(|| all[dump].tier())),
            (&mut lines, |line| Some(tier(line))),
        ));
        for (dump, line) in pairs {
            self.outcomes[dump] = Some(line);
            self.inferred.insert(line.number, dump);
        }
    }
}

const MOST_LINES: usize = 100_000;

/// Takes out, and pairs in order, the items of each key that both sides have equally many of.
fn pair_off<Left: Copy, Right: Copy, Key: Hash + Eq>(
    (left, left_key): (&mut Vec<Left>, impl Fn(&Left) -> Option<Key>),
    (right, right_key): (&mut Vec<Right>, impl Fn(&Right) -> Option<Key>),
) -> Vec<(Left, Right)> {
    let mut groups = FxHashMap::<Key, (Vec<Left>, Vec<Right>)>::default();
    for item in left.iter() {
        left_key(item).into_iter().for_each(|key| groups.entry(key).or_default().0.push(*item));
    }
    for item in right.iter() {
        right_key(item).into_iter().for_each(|key| groups.entry(key).or_default().1.push(*item));
    }
    groups.retain(|_, (left, right)| left.len() == right.len());
    left.retain(|item| left_key(item).is_none_or(|key| !groups.contains_key(&key)));
    right.retain(|item| right_key(item).is_none_or(|key| !groups.contains_key(&key)));
    groups.into_values().flat_map(|(left, right)| left.into_iter().zip(right)).collect()
}

/// A loss that has no number is of the code of its tier, or else of the only code that its target
/// has had since the loss before.
pub(super) fn link_losses(journal: &Journal, entries: &mut [Entry]) {
    if entries.iter().all(|entry| entry.link == Link::NONE) {
        return;
    }
    #[derive(Default)]
    struct Installed {
        code: Vec<(Option<u32>, Link)>,
        is_lost: bool,
    }
    let mut targets = FxHashMap::<Option<&str>, Installed>::default();
    for entry in entries.iter_mut().filter(|entry| entry.moment != Entry::TIMELESS) {
        let (topic, event) = journal.read(*entry);
        let installed = targets.entry(topic.name.as_deref()).or_default();
        match topic.happening {
            Happening::Done => {
                let is_lost = std::mem::take(&mut installed.is_lost);
                installed.code.retain(|(tier, _)| !is_lost && *tier != topic.tier);
                installed.code.push((topic.tier, entry.link));
            }
            Happening::Deoptimised | Happening::Invalidated | Happening::Assumption => {
                installed.is_lost = true;
                let is_meant =
                    |it: &&(Option<u32>, Link)| topic.tier.is_none() || it.0 == topic.tier;
                let mut meant = installed.code.iter().filter(is_meant);
                if let (None, Some((_, link)), None) =
                    (event.compilation(), meant.next(), meant.next())
                {
                    entry.link = link.as_inferred();
                }
            }
            _ => {}
        }
    }
}

/// A virtual machine's traps have no time. One that ends its code is put where the engine next
/// shows that this code is gone.
pub(super) fn place_traps(
    journal: &Journal,
    entries: &mut [Entry],
    is_apart: impl Fn(&Entry) -> bool,
) {
    let mut alive: Vec<(Option<&str>, Option<u32>, u64)> = Vec::new();
    let mut ends = FxHashMap::<u64, i64>::default();
    for entry in entries.iter().filter(|entry| !is_apart(entry)) {
        let (topic, event) = journal.read(*entry);
        alive.retain(|&(name, tier, id)| {
            let is_gone = match topic.happening {
                Happening::Transfer => true,
                Happening::Deoptimised | Happening::Invalidated => name == topic.name.as_deref(),
                Happening::Queued | Happening::Done => {
                    name == topic.name.as_deref() && topic.tier <= tier
                }
                _ => false,
            };
            if is_gone && let Slot::Vacant(end) = ends.entry(id) {
                end.insert(entry.moment);
            }
            !is_gone
        });
        let dumped = || journal.compilations[entry.link.compilation()?].id();
        if topic.happening == Happening::Done && alive.len() < MOST_ALIVE {
            let id = event.compilation().or_else(dumped);
            alive.extend(id.map(|id| (topic.name.as_deref(), topic.tier, id)));
        }
    }
    for entry in entries.iter_mut().filter(|entry| is_apart(entry)) {
        let (topic, event) = journal.read(*entry);
        if let Some(end) = event.compilation().and_then(|id| ends.get(&id))
            && !dialect::of(topic).keeps_code(topic)
        {
            entry.moment = end - 1;
        }
    }
}

/// How many of a function's splits are watched at once, to keep the work linear.
const MOST_ALIVE: usize = 64;
