//! Graal's guards, deoptimisations and frame states.

use seaglass_formats::{Length, Node, Topic, Value};

use super::{Graal, traces};
use crate::dialect::{GuardFacts, GuardWords, HostPlace, TraceEvent};

impl GuardWords for Graal {
    fn guard_facts<'a>(&self, guard: &'a Node) -> GuardFacts<'a> {
        GuardFacts {
            reason: guard.properties().get_str("reason"),
            action: guard.properties().get_str("action"),
            fails_on: guard.property("negated").and_then(Value::as_bool).unwrap_or(false),
            // Graal leaves it at 0 until it is needed, and then uses the node's own id.
            traced_as: match guard.property("debugId") {
                Some(&Value::Int(id)) if id != 0 => Some(id),
                _ => None,
            },
        }
    }

    fn tells_cause(&self, reason: &str) -> bool {
        !matches!(reason, "TransferToInterpreter" | "None")
    }

    fn resumes_at(&self, state: &Node, place: &HostPlace) -> bool {
        resume_point(state).is_some_and(|(method, bci)| {
            method == place.method && place.bci.is_none_or(|wanted| wanted == bci)
        })
    }

    fn trace_event(
        &self,
        topic: &Topic,
        event: &seaglass_formats::TraceEvent,
    ) -> Option<TraceEvent> {
        traces::meaning(topic, event)
    }
}

/// A frame state's `Class.method` and bytecode index.
pub(super) fn resume_point(state: &Node) -> Option<(String, i64)> {
    let method = state.property("code")?.text_at(Length::Short);
    Some((method.into_owned(), state.property("bci")?.as_i64()?))
}
