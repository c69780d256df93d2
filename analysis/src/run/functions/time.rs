//! Where the time went: all of a run's profiles and threads as one tree of calls.

use rustc_hash::FxHashMap;
use seaglass_formats::Profile;

/// Narrower and deeper bars could not be seen.
const LEAST_WIDTH: f64 = 0.0002;
const MOST_DEPTH: usize = 200;

/// A function's shares of all samples, each from 0 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Time {
    /// Those in which it was running.
    pub own: f64,
    /// Those in which it was on the stack.
    pub total: f64,
    /// Its own: in the interpreter, in the first tier, and in the last.
    pub by_tier: [f64; 3],
}

/// A function under one chain of callers, in a flame graph that is 1 wide.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TimeBar {
    /// Its position in [`Run::functions`](crate::run::Run::functions).
    pub function: usize,
    /// How many callers it has.
    pub depth: usize,
    /// Its left end.
    pub start: f64,
    /// Its share of the time, with its callees.
    pub width: f64,
    /// Its own shares, as in [`Time::by_tier`].
    pub own_by_tier: [f64; 3],
}

/// A run's profile.
#[derive(Debug, Clone)]
pub struct TimeTree {
    samples: u64,
    bars: Vec<TimeBar>,
    pub(super) of_functions: Vec<Time>,
}

#[derive(Default)]
struct Call {
    function: usize,
    caller: usize,
    own: [u64; 3],
    total: u64,
    callees: Vec<usize>,
}

impl TimeTree {
    /// Each profile comes with the run's numbers for its functions, which are below `count`.
    pub(super) fn new(profiles: &[(&Profile, Vec<usize>)], count: usize) -> Option<Self> {
        let calls = merged(profiles);
        let samples = Some(calls[0].total).filter(|samples| *samples > 0)?;
        let share = |part: u64| part as f64 / samples as f64;
        let mut tree =
            Self { samples, bars: Vec::new(), of_functions: vec![Time::default(); count] };
        // A recursion counts once towards a function's total.
        let (mut stack, mut depths) = (Vec::new(), vec![0; count]);
        let mut pending = Vec::new();
        push_callees(&calls, 0, (0, 0), &mut pending);
        while let Some((index, depth, start)) = pending.pop() {
            let Call { function, own, total, .. } = calls[index];
            stack.drain(depth..).for_each(|left: usize| depths[left] -= 1);
            stack.push(function);
            depths[function] += 1;
            let time = &mut tree.of_functions[function];
            time.total += if depths[function] == 1 { share(total) } else { 0.0 };
            time.own += share(own.iter().sum());
            time.by_tier.iter_mut().zip(own).for_each(|(sum, own)| *sum += share(own));
            if share(total) >= LEAST_WIDTH && depth < MOST_DEPTH {
                let (start, width, own_by_tier) = (share(start), share(total), own.map(share));
                tree.bars.push(TimeBar { function, depth, start, width, own_by_tier });
            }
            push_callees(&calls, index, (depth + 1, start), &mut pending);
        }
        Some(tree)
    }

    /// How many samples there are.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// The bars of its flame graph, each followed by its callees, the widest first.
    pub fn bars(&self) -> &[TimeBar] {
        &self.bars
    }

    /// The share of all samples in the interpreter, in the first tier and in the last.
    pub fn by_tier(&self) -> [f64; 3] {
        [0, 1, 2].map(|tier| self.of_functions.iter().map(|time| time.by_tier[tier]).sum())
    }
}

/// The first call stands for the whole run, and each comes after its caller.
fn merged(profiles: &[(&Profile, Vec<usize>)]) -> Vec<Call> {
    let (mut calls, mut known) = (vec![Call::default()], FxHashMap::default());
    for (profile, functions) in profiles {
        let mut positions: Vec<usize> = Vec::with_capacity(profile.calls.len());
        for call in &profile.calls {
            let (caller, function) =
                (call.caller.map_or(0, |it| positions[it]), functions[call.function]);
            let position = *known.entry((caller, function)).or_insert(calls.len());
            if position == calls.len() {
                calls[caller].callees.push(position);
                calls.push(Call { function, caller, ..Call::default() });
            }
            calls[position].own.iter_mut().zip(call.own_samples).for_each(|(sum, own)| *sum += own);
            positions.push(position);
        }
    }
    for index in (1..calls.len()).rev() {
        calls[index].total += calls[index].own.iter().sum::<u64>();
        let Call { caller, total, .. } = calls[index];
        calls[caller].total += total;
    }
    calls
}

fn push_callees(
    calls: &[Call],
    caller: usize,
    (depth, start): (usize, u64),
    pending: &mut Vec<(usize, usize, u64)>,
) {
    let mut callees = calls[caller].callees.clone();
    callees.sort_by_key(|&callee| calls[callee].total);
    let mut end = start + callees.iter().map(|&callee| calls[callee].total).sum::<u64>();
    for callee in callees {
        end -= calls[callee].total;
        pending.push((callee, depth, end));
    }
}
