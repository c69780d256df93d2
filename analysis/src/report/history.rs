//! What a function's events add up to.

use rustc_hash::FxHashMap;
use seaglass_formats::Happening;

use crate::dialect;
use crate::run::{Event, EventKind, Function};

/// How many different causes are counted for one function.
const MOST_CAUSES: usize = 64;

#[derive(Default)]
pub(super) struct History {
    /// How often it was compiled after losing its code, in the split or loop that did so most.
    pub(super) setbacks: usize,
    /// How many of those were of code in the last tier.
    pub(super) late_setbacks: usize,
    /// Where in the run the last of them came, from 0 to 1.
    pub(super) last_setback: Option<f32>,
    /// The seconds of all compilations that only made up for a loss.
    pub(super) wasted_seconds: f64,
    /// Each cause of a loss, with its last event and how often it came. The commonest is first.
    pub(super) causes: Vec<(Event, usize)>,
    /// How often it went back to the interpreter, by whichever sort of line says so most.
    pub(super) deoptimisations: usize,
    /// The last failure that no success made good, and how many failed.
    pub(super) failure: Option<(Event, usize)>,
    /// How many call targets it has, loops apart.
    pub(super) copies: usize,
    pub(super) last_split: Option<Event>,
    pub(super) last_compiled: Option<Event>,
    pub(super) highest_tier: Option<u32>,
    /// The last request for a compilation that never ended.
    pub(super) waiting: Option<Event>,
}

/// One split or loop.
#[derive(Default)]
struct Target {
    has_code: bool,
    tier: Option<u32>,
    is_lost: bool,
    is_recovering: bool,
    setbacks: usize,
    late_setbacks: usize,
    failure: Option<Event>,
    waiting: Option<Event>,
    is_part: bool,
}

impl History {
    pub(super) fn of(function: &Function) -> Self {
        let mut history = Self::default();
        let (mut targets, mut by_name) =
            (FxHashMap::default(), FxHashMap::<Box<str>, (_, String)>::default());
        let mut counts = FxHashMap::<Happening, usize>::default();
        let mut causes = FxHashMap::<usize, (Event, usize)>::default();
        let mut exits = 0;
        for event in function.events() {
            let topic = event.topic();
            let name = topic.name.as_deref().unwrap_or_default();
            // Our runtime's loops have their function's id.
            if let Some(id) =
                event.target().filter(|id| by_name.get(name).map(|(it, _)| it) != Some(id))
            {
                by_name.insert(name.into(), (id, dialect::of(topic).target_name(name).part));
            }
            let target = by_name.get(name).map(|key| {
                let new = || Target { is_part: !key.1.is_empty(), ..Target::default() };
                targets.entry(key.clone()).or_insert_with(new)
            });
            // A compiled loop may end by deoptimising, each time that it runs.
            let may_be_exit = dialect::of(topic).keeps_code(topic)
                || (topic.happening == Happening::Deoptimised && topic.node.is_none());
            if may_be_exit && target.as_ref().is_some_and(|target| target.is_part) {
                exits += 1;
                continue;
            }
            *counts.entry(topic.happening).or_default() += 1;
            let kind = event.kind();
            let cause = std::ptr::from_ref(topic).addr();
            let tells_cause = topic.node.is_some() || topic.reason.is_some();
            let is_loss = matches!(kind, EventKind::Deoptimised | EventKind::Invalidated);
            if is_loss && tells_cause && (causes.len() < MOST_CAUSES || causes.contains_key(&cause))
            {
                let count = causes.get(&cause).map_or(0, |(_, count)| *count);
                causes.insert(cause, (event.clone(), count + 1));
            }
            match (kind, target) {
                (EventKind::Split, _) => history.last_split = Some(event),
                (_, Some(target)) if is_loss => {
                    target.is_lost |= !dialect::of(topic).keeps_code(topic)
                }
                (EventKind::Queued | EventKind::Started, Some(target)) => {
                    target.waiting = Some(event)
                }
                (EventKind::Dequeued, Some(target)) => target.waiting = None,
                (EventKind::Failed, Some(target)) => {
                    (target.failure, target.waiting) = (Some(event), None)
                }
                (EventKind::Compiled, Some(target)) => history.take_compiled(target, event),
                _ => {}
            }
        }
        let count = |happening| counts.get(&happening).copied().unwrap_or(0);
        let worst = targets.values().max_by_key(|it| (it.setbacks, it.late_setbacks));
        (history.setbacks, history.late_setbacks) =
            worst.map_or((0, 0), |it| (it.setbacks, it.late_setbacks));
        let transfers = count(Happening::Transfer).saturating_sub(exits);
        history.deoptimisations =
            transfers.max(count(Happening::Deoptimised)).max(count(Happening::Trap));
        let last = |event: fn(&Target) -> &Option<Event>| {
            targets.values().filter_map(|it| event(it).clone()).max_by_key(Event::line)
        };
        history.failure = last(|it| &it.failure).map(|event| (event, count(Happening::Failed)));
        history.waiting = last(|it| &it.waiting);
        history.copies =
            targets.values().filter(|it| !it.is_part).count().max(count(Happening::Split));
        history.causes = causes.into_values().collect();
        history.causes.sort_by_key(|(event, count)| std::cmp::Reverse((*count, event.line())));
        history
    }

    fn take_compiled(&mut self, target: &mut Target, event: Event) {
        let tier = event.tier();
        if target.has_code && (target.is_lost || tier <= target.tier) {
            target.setbacks += 1;
            target.late_setbacks += usize::from(target.tier != Some(1));
            target.is_recovering = true;
            self.last_setback = event.position();
        }
        if target.is_recovering {
            self.wasted_seconds += event.compile_seconds().unwrap_or(0.0);
        }
        (target.has_code, target.tier, target.is_lost, target.waiting) = (true, tier, false, None);
        target.failure.take_if(|failure| failure.tier() <= tier);
        self.highest_tier = self.highest_tier.max(tier.or(Some(2)));
        self.last_compiled = Some(event);
    }
}
