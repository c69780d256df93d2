//! The engine's interface for tools.

use std::io;
use std::rc::Rc;
use std::time::Duration;

use crate::instrument::{
    Attached, Binding, Event, Installed, Probe, Subscription, Tool, Trap, TrapInUse, TrapListener,
};
use crate::{
    Definition, Engine, FrameRef, Frames, GuestError, Interrupter, Sample, Sampler, Tags, Value,
    native,
};

impl Engine {
    /// Lets `look` at the stack. Only a [`Reenters`](crate::Effects::Reenters) runtime function,
    /// an instrument or an interrupt handler sees all of it.
    pub fn with_frames<T>(&self, look: impl FnOnce(Frames<'_>) -> T) -> T {
        look(Frames::of(self))
    }

    /// Calls `listener` for each function that is defined from now on, before it can run.
    pub fn on_definition(&self, listener: impl Fn(&Engine, &Rc<Definition>) + 'static) {
        Subscription::new(self, Rc::new(listener));
    }

    /// Like [`Engine::on_definition`], but starts with the code that is there already, and can be
    /// cancelled.
    pub fn follow_definitions(
        &self,
        listener: impl Fn(&Engine, &Rc<Definition>) + 'static,
    ) -> Subscription {
        Subscription::following_definitions(self, listener)
    }

    /// Calls `listener` for each probe that there is, and for each new one before its node can run.
    pub fn follow_probes(&self, listener: impl Fn(&Engine, &Rc<Probe>) + 'static) -> Subscription {
        Subscription::following_probes(self, listener)
    }

    /// Offers each present and future probe to `instrument`, and keeps what that attaches.
    pub fn bind(
        &self,
        instrument: impl Fn(&Engine, &Rc<Probe>) -> Option<Attached> + 'static,
    ) -> Binding {
        Binding::new(self, instrument)
    }

    /// The probes that have one of these tags.
    pub fn probes(&self, tags: Tags) -> Vec<Rc<Probe>> {
        let all =
            self.hooks.live_definitions().into_iter().flat_map(|definition| definition.probes());
        all.filter(|probe| probe.tags().intersects(tags)).collect()
    }

    /// Puts a tool to work on present and future code. It starts enabled.
    pub fn install_tool<T: Tool>(&self, tool: T) -> Installed<T> {
        Installed::new(self, tool)
    }

    /// Calls `callback` at every present and future node that has one of `tags`. Its error becomes
    /// the program's.
    pub fn set_trap(
        &self,
        trap: Trap,
        tags: Tags,
        callback: impl Fn(Event<'_>) -> Result<(), GuestError> + 'static,
    ) -> Result<(), TrapInUse> {
        let slot = &self.hooks.tag_traps[trap as usize];
        if slot.borrow().is_some() {
            return Err(TrapInUse(trap));
        }
        let listener = Rc::new(TrapListener { trap, callback });
        let binding = self.bind(move |engine, probe| {
            probe.tags().intersects(tags).then(|| probe.attach_listener(engine, listener.clone()))
        });
        slot.replace(Some(Box::new(|engine| binding.dispose(engine))));
        Ok(())
    }

    /// Undoes [`Engine::set_trap`], if that trap is set.
    pub fn clear_trap(&self, trap: Trap) {
        if let Some(dispose) = self.hooks.tag_traps[trap as usize].take() {
            dispose(self);
        }
    }

    /// Calls `trap` with the result whenever a call returns to a frame that is active now, and to
    /// other interpreted frames. This reaches calls that were under way before any instrument was
    /// attached, as stepping out needs.
    pub fn set_return_trap(
        &self,
        trap: impl Fn(&Engine, Value) -> Result<(), GuestError> + 'static,
    ) {
        self.hooks.return_trap.set(Some(Rc::new(trap)));
        self.stack.deoptimize(|_| true);
    }

    /// Undoes [`Engine::set_return_trap`].
    pub fn clear_return_trap(&self) {
        self.hooks.return_trap.set(None);
    }

    /// Passes each failure through `trap` at the node of the program where it arises, while the
    /// frames are still there. Code that does not fail pays nothing for it.
    pub fn set_error_trap(&self, trap: impl Fn(&Engine, GuestError) -> GuestError + 'static) {
        self.hooks.error_trap.set(Some(Rc::new(trap)));
    }

    /// Undoes [`Engine::set_error_trap`].
    pub fn clear_error_trap(&self) {
        self.hooks.error_trap.set(None);
    }

    /// For interrupting the program from another thread.
    pub fn interrupter(&self) -> Interrupter {
        self.safepoints.interrupter()
    }

    /// Runs `handler` on the program's thread after each interrupt, and perhaps at other
    /// safepoints. Its error becomes the program's. From now on every compiled loop has a safepoint.
    pub fn on_interrupt(&self, handler: impl Fn(&Engine) -> Result<(), GuestError> + 'static) {
        self.hooks.interrupt_handlers.add(Rc::new(handler));
        self.invalidate(&self.hooks.same_interrupt_handlers);
    }

    /// Passes `on_sample` the innermost `most_frames` calls once in each `period`, on another thread.
    ///
    /// It changes no code, and waits for no safepoint. It uses the signal `SIGPROF`, and is an
    /// error on systems other than Linux and macOS.
    pub fn start_sampler(
        &self,
        period: Duration,
        most_frames: usize,
        on_sample: impl FnMut(&Sample) + Send + 'static,
    ) -> io::Result<Sampler> {
        native::start_sampler(self, period, most_frames, on_sample)
    }
}

impl Event<'_> {
    /// Lets `look` at the frame that the node runs in.
    pub fn with_frame<T>(&self, look: impl FnOnce(FrameRef<'_>) -> T) -> T {
        self.engine.with_frames(|mut frames| look(frames.next().expect("a node runs in a frame")))
    }
}
