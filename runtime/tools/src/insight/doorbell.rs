//! What tells a session that a probe with hooks has been reached.

use std::rc::Weak;

use seaglass_engine::Value;
use seaglass_engine::instrument::{Event, Exited, Listener, Reaction};

use super::Session;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Moment {
    Enter,
    Return,
}

/// The instrument of a probe that has hooks.
pub(super) struct Doorbell {
    pub(super) session: Weak<Session>,
    pub(super) moment: Moment,
}

impl Doorbell {
    fn ring(&self, moment: Moment, event: Event<'_>, result: Value) -> Reaction {
        if moment != self.moment {
            return Ok(None);
        }
        let Some(session) = self.session.upgrade() else { return Ok(None) };
        let outer = session.result.replace(result);
        let reaction = session.enter(event.engine, |ctx| session.run_handlers(ctx, event, moment));
        session.result.set(outer);
        reaction
    }
}

impl Listener for Doorbell {
    fn entered(&self, event: Event<'_>) -> Reaction {
        self.ring(Moment::Enter, event, Value::NULL)
    }

    fn exited(&self, event: Event<'_>, how: Exited<'_>) -> Reaction {
        let result = if let Exited::Value(value) = how { value } else { Value::NULL };
        self.ring(Moment::Return, event, result)
    }

    fn hears_exits(&self) -> bool {
        self.moment == Moment::Return
    }
}
