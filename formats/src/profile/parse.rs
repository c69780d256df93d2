//! Reads the sampler's JSON piece by piece.
//!
//! It nests as deep as the program's stack did, so nothing here recurses. Keys come in any order,
//! and a call's name often follows all its callees.

use json_event_parser::{JsonEvent, LowLevelJsonParser};
use rustc_hash::FxHashMap;

use super::{Profile, ProfiledCall, ProfiledFunction};
use crate::limits;

const OUTERMOST_KEYS: [&str; 7] =
    ["contexts", "tool", "version", "profile", "period", "sample_count", "gathered_hit_times"];

/// Whether the text after a `{` may be a profile's.
pub(crate) fn may_start(text: &str) -> bool {
    let key = text.trim_ascii_start().strip_prefix('"');
    key.is_some_and(|key| {
        OUTERMOST_KEYS.iter().any(|it| key.strip_prefix(it).is_some_and(|it| it.starts_with('"')))
    })
}

/// What an open object or array is.
#[derive(Clone, Copy)]
enum Within {
    /// Something round the trees.
    Outer,
    Calls,
    Call,
    Section,
    /// Counts by tier, of own samples or of all, and the next tier.
    Tiers(bool, usize),
    Other,
}

/// How far the parser has come.
pub(crate) enum Step {
    /// It needs more text.
    Hungry,
    /// The JSON has ended.
    Done,
    Failed(String),
}

pub(crate) struct Parser {
    json: LowLevelJsonParser,
    within: Vec<Within>,
    key: String,
    /// The calls that are open, with what is known of their functions.
    open: Vec<(usize, ProfiledFunction)>,
    positions: FxHashMap<ProfiledFunction, usize>,
    profile: Profile,
    is_profile: bool,
}

impl Parser {
    pub(crate) fn new() -> Self {
        Self {
            json: LowLevelJsonParser::new().with_max_stack_size(2 * limits::PROFILE_DEPTH + 8),
            within: Vec::new(),
            key: String::new(),
            open: Vec::new(),
            positions: FxHashMap::default(),
            profile: Profile::default(),
            is_profile: false,
        }
    }

    /// Whether it has seen what only a sampler writes.
    pub(crate) fn is_profile(&self) -> bool {
        self.is_profile
    }

    pub(crate) fn finish(self) -> Profile {
        self.profile
    }

    /// Reads on, and says how many bytes that took.
    pub(crate) fn feed(&mut self, text: &[u8]) -> (usize, Step) {
        let mut taken = 0;
        loop {
            let result = self.json.parse_next(&text[taken..], false);
            match result.event {
                None => return (taken + result.consumed_bytes, Step::Hungry),
                Some(Err(error)) => return (taken, Step::Failed(error.message().to_owned())),
                Some(Ok(event)) => self.take(event),
            }
            taken += result.consumed_bytes;
            if self.within.is_empty() {
                return (taken, Step::Done);
            }
            if self.open.len() > limits::PROFILE_DEPTH {
                let limit = limits::PROFILE_DEPTH;
                return (taken, Step::Failed(format!("its calls are more than {limit} deep")));
            }
            if self.profile.calls.len() > limits::PROFILED_CALLS {
                let limit = limits::PROFILED_CALLS;
                return (taken, Step::Failed(format!("it has more than {limit} calls")));
            }
        }
    }

    fn take(&mut self, event: JsonEvent<'_>) {
        match event {
            JsonEvent::ObjectKey(key) => (*key).clone_into(&mut self.key),
            JsonEvent::StartObject => self.enter(true),
            JsonEvent::StartArray => self.enter(false),
            JsonEvent::EndObject | JsonEvent::EndArray => self.leave(),
            JsonEvent::String(text) => self.take_text(&text),
            JsonEvent::Number(digits) => self.take_number(digits.parse().unwrap_or(0.0)),
            JsonEvent::Boolean(_) | JsonEvent::Null => {}
        }
    }

    fn enter(&mut self, is_object: bool) {
        let inner = match (self.within.last().unwrap_or(&Within::Outer), &*self.key, is_object) {
            (Within::Outer, "samples", false) | (Within::Call, "children", false) => Within::Calls,
            (Within::Outer, ..) => Within::Outer,
            (Within::Calls, _, true) => {
                let caller = self.open.last().map(|(call, _)| *call);
                self.open.push((self.profile.calls.len(), ProfiledFunction::default()));
                self.profile.calls.push(ProfiledCall { caller, ..ProfiledCall::default() });
                Within::Call
            }
            (Within::Call, "source_section", true) => Within::Section,
            (Within::Call, "self_tier_count", false) => Within::Tiers(true, 0),
            (Within::Call, "tier_count", false) => Within::Tiers(false, 0),
            _ => Within::Other,
        };
        self.is_profile |= matches!(inner, Within::Tiers(..));
        self.within.push(inner);
        self.key.clear();
    }

    fn leave(&mut self) {
        if let Some(Within::Call) = self.within.pop()
            && let Some((call, function)) = self.open.pop()
        {
            let functions = &mut self.profile.functions;
            self.profile.calls[call].function =
                *self.positions.entry(function).or_insert_with_key(|function| {
                    functions.push(function.clone());
                    functions.len() - 1
                });
        }
        self.key.clear();
    }

    fn take_text(&mut self, text: &str) {
        self.is_profile |= (&*self.key, text) == ("tool", "cpusampler");
        let Some((_, function)) = self.open.last_mut() else { return };
        match (self.within.last(), &*self.key) {
            (Some(Within::Call), "root_name") => function.name = text.to_owned(),
            (Some(Within::Section), "language") => function.language = Some(text.to_owned()),
            (Some(Within::Section), "path") => function.source = Some(text.to_owned()),
            (Some(Within::Section), "source_name") => {
                function.source.get_or_insert_with(|| text.to_owned());
            }
            _ => {}
        }
    }

    fn take_number(&mut self, number: f64) {
        let Some((call, function)) = self.open.last_mut() else {
            if self.key == "period" {
                self.profile.period_milliseconds = Some(number);
            }
            return;
        };
        // No sum of so many can overflow.
        let count = u64::from(number as u32);
        let (call, line) =
            (&mut self.profile.calls[*call], Some(number as u32).filter(|&it| it > 0));
        match (self.within.last_mut(), &*self.key) {
            (Some(Within::Section), "start_line") => function.first_line = line,
            (Some(Within::Section), "end_line") => function.last_line = line,
            (Some(Within::Tiers(is_own, tier)), _) => {
                let counts = if *is_own { &mut call.own_samples } else { &mut call.samples };
                counts[*tier] = (counts[*tier] + count).min(u32::MAX.into());
                *tier = (*tier + 1).min(2);
            }
            // Before GraalVM 21.3 there were only these.
            (Some(Within::Call), "self_interpreted_hit_count") => call.own_samples[0] = count,
            (Some(Within::Call), "interpreted_hit_count") => call.samples[0] = count,
            (Some(Within::Call), "compiled_hit_count") => call.samples[2] = count,
            (Some(Within::Call), "self_compiled_hit_count") => {
                (call.own_samples[2], self.is_profile) = (count, true);
            }
            _ => {}
        }
    }
}
