//! Running a node that has instruments attached.
//!
//! Compiled code only has the usual path through this (see `evaluate::probes`). When an instrument
//! fails or supplies a value, the code deoptimises, and replay picks up here in the middle.

use std::rc::Rc;

use seaglass_heap::Value;

use super::{Mode, Runner};
use crate::Child;
use crate::engine::{Action, Attachment, Called, Exited};
use crate::error::Outcome;
use crate::unwinding::{Ending, Unwinding};

impl<M: Mode> Runner<'_, M> {
    #[cold]
    pub(super) fn run_probed(&mut self, child: &Child, attachments: &[Rc<Attachment>]) -> Ending {
        // All instruments are told, whatever an earlier one has decided.
        let mut decided: Option<Ending> = None;
        for attachment in attachments {
            if !self.mode.already_done() {
                self.frame.place.set(child.probe.span());
                let outcome = self.tell_entered(attachment);
                self.decide(&mut decided, outcome);
            }
        }
        let ending = decided.unwrap_or_else(|| self.run_unprobed(child));

        let skipped = decided.is_some_and(|ending| ending.is_ok());
        let error = self.frame.error.take();
        let carried = self.frame.carried.get();
        let exited = match (ending, &error) {
            (Ok(_), _) if skipped => Exited::Skipped,
            (Ok(value), _) => Exited::normally(&child.probe, value),
            (Err(_), Some(error)) => Exited::Failed(error),
            (Err(_), None) => Exited::Left,
        };
        // A value that was supplied on entry stands, but an error can be recovered from.
        let mut decided = decided.filter(|_| skipped);
        for attachment in attachments.iter().filter(|attachment| attachment.hears_exits()) {
            if !self.mode.already_done() {
                self.frame.place.set(child.probe.span());
                let outcome = self.tell(attachment, |engine| attachment.exited(engine, exited));
                self.decide(&mut decided, outcome);
            }
        }
        let ending = decided.unwrap_or_else(|| {
            self.frame.error.set(error);
            self.frame.carried.set(carried);
            ending
        });
        if ending == Err(Unwinding::ERROR) {
            self.frame.locate_error(child);
        }
        ending
    }

    /// The first error wins, or else the first value. An instrument with neither yields `ABSENT`.
    fn decide(&self, decided: &mut Option<Ending>, outcome: Outcome) {
        match (outcome, *decided) {
            (Ok(Value::ABSENT), _) | (Ok(_), Some(_)) | (_, Some(Err(_))) => {}
            (outcome, _) => *decided = Some(outcome.map_err(|error| self.frame.throw(error))),
        }
    }

    fn tell(
        &mut self,
        attachment: &Rc<Attachment>,
        event: impl FnOnce(&crate::Engine) -> Outcome,
    ) -> Outcome {
        let called = Called::Runtime(Rc::as_ptr(attachment).addr());
        self.mode.finish_call(self.frame.engine, called).unwrap_or_else(|| event(self.frame.engine))
    }

    fn tell_entered(&mut self, attachment: &Rc<Attachment>) -> Outcome {
        let Action::Evaluate { expression, ignored, noticed, .. } = attachment.action() else {
            return self.tell(attachment, |engine| attachment.entered(engine));
        };
        if attachment.is_disposed() && self.mode.is_caught_up() {
            return Ok(Value::ABSENT);
        }
        // An earlier instrument's error must outlast this expression's.
        let earlier_error = self.frame.error.take();
        let result = self.run_to_end(expression);
        self.frame.error.set(earlier_error);
        let is_ignored = matches!(result, Ok(value) if Some(value) == *ignored);
        noticed.record(!is_ignored);
        if is_ignored {
            Ok(Value::ABSENT)
        } else {
            self.tell(attachment, |engine| attachment.evaluated(engine, result))
        }
    }
}
