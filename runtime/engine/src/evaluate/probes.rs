//! Compiles a node's instruments along with it.
//!
//! Only the usual path is compiled: every instrument is told, and none objects. The log is kept
//! so that `interpret::probes` can carry on from any point of that.

use std::panic::Location;
use std::rc::Rc;

use seaglass_compiler::{NodeId, Op, Reason};
use seaglass_heap::Value;

use super::path::Logged;
use super::{Evaluator, Reached};
use crate::Child;
use crate::engine::{Action, Attachment, Attachments, Called, Step};
use crate::native::{self, Notice};

impl Evaluator {
    pub(super) fn run_probed(&mut self, child: &Child, attachments: Attachments) -> Reached {
        self.dependencies.instruments.push(Rc::clone(&attachments));
        for attachment in attachments.iter() {
            self.tell(|this| this.enter(attachment))?;
        }
        let listeners: Vec<&Rc<Attachment>> =
            attachments.iter().filter(|each| each.hears_exits()).collect();
        let (mark, earlier) = (self.path.mark(), self.leaving.len());
        let result = self.run_unprobed(child);
        if listeners.is_empty() {
            return result;
        }

        let finished = result.map(|value| (self.fork(), value));
        for (exit, path, value) in self.leaving.split_off(earlier) {
            self.path = path;
            self.path.rewind(mark);
            self.path.log(Logged::with_value(Step::Left(exit), value));
            let no_value = self.graph.constant(Value::ABSENT);
            self.exit(&listeners, no_value)?;
            let path = self.fork();
            self.leaving.push((exit, path, value));
        }
        let (path, value) = finished?;
        self.path = path;
        self.path.log(Logged::with_value(Step::Finished, value));
        self.exit(&listeners, value).map(|()| value)
    }

    /// Runs one instrument's part in a frame of its own, and logs that it has been told.
    fn tell(&mut self, part: impl FnOnce(&mut Self) -> Reached) -> Reached<()> {
        let inner = self.scope_of("seaglass_engine::instrument::Probe", None);
        let outer = std::mem::replace(&mut self.scope, inner);
        let mark = self.path.mark();
        let reached = part(self);
        self.scope = outer;
        reached?;
        self.path.rewind(mark);
        self.path.log_skipped();
        Ok(())
    }

    fn enter(&mut self, attachment: &Rc<Attachment>) -> Reached {
        match attachment.action() {
            Action::Count(counter) => {
                self.here();
                let address = self
                    .graph
                    .pure(Op::Address("counter", counter.as_ptr().expose_provenance()), &[]);
                Ok(self.graph.append(self.path.block, Op::Count, &[address]))
            }
            Action::Listen { .. } => self.notify(attachment, Notice::Entered, &[]),
            Action::Evaluate { expression, ignored, noticed, .. } => {
                let result = self.run_for_value(expression, Location::caller())?;
                let Some(ignored) = *ignored else {
                    return self.notify(attachment, Notice::Evaluated, &[result]);
                };
                self.here();
                let ignored = self.graph.constant(ignored);
                let is_news = self.test(Op::Identical, &[result, ignored]).opposite();
                let tell_listener =
                    |this: &mut Self| this.notify(attachment, Notice::Evaluated, &[result]);
                self.two_ways(
                    is_news,
                    noticed.counts(),
                    Reason::UnreachedCode,
                    tell_listener,
                    |_| Ok(ignored),
                )
            }
        }
    }

    fn exit(&mut self, listeners: &[&Rc<Attachment>], value: NodeId) -> Reached<()> {
        listeners.iter().try_for_each(|listener| {
            self.tell(|this| this.notify(listener, Notice::Exited, &[value]))
        })
    }

    #[track_caller]
    fn notify(
        &mut self,
        attachment: &Rc<Attachment>,
        notice: Notice,
        arguments: &[NodeId],
    ) -> Reached {
        self.here();
        let called = Called::Runtime(Rc::as_ptr(attachment).addr());
        self.append_call(native::instrument_callee(attachment, notice), called, arguments)
    }
}
