//! From the engine's events to the script's handlers.

use std::rc::{Rc, Weak};

use rquickjs::{Ctx, Object, Persistent, Result};
use seaglass_engine::instrument::{Event, Listener, Reaction};
use seaglass_engine::{Definition, Engine, Value};

use super::doorbell::Moment;
use super::hooks::Hook;
use super::{Session, javascript};

/// Raises the session's delayed error, if it still has one, when a function starts.
struct DelayedError(Weak<Session>);

impl Listener for DelayedError {
    fn entered(&self, _: Event<'_>) -> Reaction {
        self.0.upgrade().and_then(|session| session.delayed.take()).map_or(Ok(None), Err)
    }

    fn hears_exits(&self) -> bool {
        false
    }
}

impl Session {
    /// Tells the script of a new function. Defining cannot fail, so an error waits for it to run.
    pub(super) fn defined(self: &Rc<Self>, engine: &Engine, definition: &Rc<Definition>) {
        if definition.signature().is_in_library() {
            return;
        }
        let section = definition.signature().section.as_ref();
        let outcome = self.enter(engine, |ctx| {
            let is_new = section.is_some_and(|at| self.sources.borrow().is_new(&at.source));
            let announced = if is_new {
                self.call_api(ctx, "loaded", (self.source_object(ctx, section)?,))
            } else {
                Ok(())
            };
            announced.and_then(|()| self.hook_into(engine, ctx, definition))
        });
        let delayed = self.delayed.take().or(outcome.err());
        if let (Some(_), Some(root)) = (&delayed, definition.probes().last()) {
            root.attach_listener(engine, Rc::new(DelayedError(Rc::downgrade(self))));
        }
        self.delayed.set(delayed);
    }

    /// Calls each handler, and returns the value of the first that called `returnNow`.
    pub(super) fn run_handlers(
        &self,
        ctx: &Ctx<'_>,
        event: Event<'_>,
        moment: Moment,
    ) -> Result<Option<Value>> {
        let site = self
            .hooks
            .borrow_mut()
            .site(event.probe, moment)
            .map(|site| (Rc::clone(&site.hooks), site.arguments.clone()));
        let Some((hooks, arguments)) = site else { return Ok(None) };
        let [context, frame] = match arguments {
            Some(arguments) => arguments,
            None => self.make_arguments(ctx, event, moment)?,
        };
        let arguments = (context.restore(ctx)?, frame.restore(ctx)?);
        let mut replacement = None;
        for hook in hooks.iter() {
            let value = self.run_handler(event.engine, ctx, hook, arguments.clone())?;
            replacement = replacement.or(value);
        }
        Ok(replacement)
    }

    fn make_arguments(
        &self,
        ctx: &Ctx<'_>,
        event: Event<'_>,
        moment: Moment,
    ) -> Result<[Persistent<Object<'static>>; 2]> {
        let context = self.context_object(ctx, event.probe)?;
        let frame: Object<'_> = self.call_api(ctx, "frameAt", (0,))?;
        let arguments = [context, frame].map(|object| Persistent::save(ctx, object));
        if let Some(site) = self.hooks.borrow_mut().site(event.probe, moment) {
            site.arguments = Some(arguments.clone());
        }
        Ok(arguments)
    }

    fn run_handler<'js>(
        &self,
        engine: &Engine,
        ctx: &Ctx<'js>,
        hook: &Hook,
        arguments: (Object<'js>, Object<'js>),
    ) -> Result<Option<Value>> {
        match hook.handler.clone().restore(ctx)?.call::<_, ()>(arguments) {
            Err(error) if error.is_exception() => {
                let thrown = ctx.catch();
                let value: rquickjs::Value<'js> =
                    self.call_api(ctx, "valueReturnedBy", (thrown.clone(),))?;
                if value.is_undefined() {
                    return Err(ctx.throw(thrown));
                }
                javascript::take_backtrace(ctx);
                self.to_guest(engine, value).map(Some)
            }
            outcome => outcome.map(|()| None),
        }
    }
}
