//! GraalVM Insight: a JavaScript file hooks into the running program.
//!
//! `api.js` makes the objects that a script sees, out of the few plain functions in `host`.
//! `hooks` decides which probes get an instrument, and `events` calls the handlers. A probe that
//! no hook matches gets none, so its code is compiled as if there were no script.

mod doorbell;
mod events;
mod hooks;
mod host;
mod javascript;
mod places;
mod values;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::function::IntoArgs;
use rquickjs::{Ctx, FromJs, Function, Object, Persistent};
use seaglass_engine::instrument::Subscription;
use seaglass_engine::{Engine, GuestError, Root, Source, Value};

use self::hooks::Hooks;
use self::javascript::{API_FILE, JavaScript};
use self::places::Sources;

/// A script that has run, with the hooks that it has registered.
pub struct Insight {
    session: Rc<Session>,
    definitions: Subscription,
}

/// Instruments and host functions only refer to this weakly: all JavaScript values must be gone
/// before their runtime is.
struct Session {
    script: Arc<Source>,
    output: RefCell<Box<dyn Write>>,
    /// What `api.js` gave back.
    api: RefCell<Option<Persistent<Object<'static>>>>,
    hooks: RefCell<Hooks>,
    sources: RefCell<Sources>,
    /// The guest values that JavaScript has a proxy for, by their words.
    held: RefCell<HashMap<u64, Root>>,
    /// What `returnValue` gives. The event's own stack frame keeps it alive.
    result: Cell<Value>,
    /// An error that a handler raised while code was being defined, and that waits for it to run.
    delayed: Cell<Option<GuestError>>,
    /// A request to exit that is on its way through a handler.
    exit: Cell<Option<GuestError>>,
    /// Last, and so dropped last.
    javascript: JavaScript,
}

impl Insight {
    /// Runs `script`, with `insight` in scope. What it prints goes to `output`.
    pub fn start(
        engine: &Engine,
        script: &Arc<Source>,
        output: impl Write + 'static,
    ) -> Result<Self, GuestError> {
        let session = Rc::new(Session {
            script: Arc::clone(script),
            output: RefCell::new(Box::new(output)),
            api: RefCell::default(),
            hooks: RefCell::default(),
            sources: RefCell::new(Sources::new(engine)),
            held: RefCell::default(),
            result: Cell::new(Value::NULL),
            delayed: Cell::default(),
            exit: Cell::default(),
            javascript: JavaScript::new()
                .map_err(|error| GuestError::new(format!("insight: {error}")))?,
        });
        session.enter(engine, |ctx| {
            let make_api: Function<'_> =
                javascript::evaluate(ctx, API_FILE, include_str!("api.js"))?;
            let api: Object<'_> = make_api.call((host::functions(ctx, &session)?,))?;
            session.api.replace(Some(Persistent::save(ctx, api)));
            Ok(())
        })?;
        let weak = Rc::downgrade(&session);
        let definitions = engine.follow_definitions(move |engine, definition| {
            weak.upgrade().inspect(|session| session.defined(engine, definition));
        });
        let outcome = session.enter(engine, |ctx| {
            javascript::evaluate::<rquickjs::Value<'_>>(ctx, script.name(), script.text()).map(drop)
        });
        let insight = Self { session, definitions };
        match outcome {
            Ok(()) => Ok(insight),
            Err(error) => {
                insight.dispose(engine);
                Err(error)
            }
        }
    }

    /// Calls the script's `close` handlers, and takes its hooks off.
    pub fn close(self, engine: &Engine) -> Result<(), GuestError> {
        let session = &self.session;
        let closed = session.enter(engine, |ctx| session.call_api::<_, ()>(ctx, "close", ()));
        let delayed = session.delayed.take();
        self.dispose(engine);
        delayed.map_or(closed, Err)
    }

    fn dispose(self, engine: &Engine) {
        self.definitions.cancel(engine);
        self.session.hooks.borrow_mut().remove(engine, |_| true);
    }
}

impl Session {
    /// Runs `work` in JavaScript, and makes what it throws an error of the program.
    fn enter<T>(
        &self,
        engine: &Engine,
        work: impl for<'js> FnOnce(&Ctx<'js>) -> rquickjs::Result<T>,
    ) -> Result<T, GuestError> {
        self.javascript.enter(engine, |ctx| {
            let outcome =
                work(ctx).and_then(|result| self.javascript.run_jobs(ctx).map(|()| result));
            outcome.map_err(|error| {
                let message = javascript::describe_failure(ctx, error, &self.script);
                self.exit.take().unwrap_or_else(|| GuestError::new(message))
            })
        })
    }

    /// Calls one of the functions that `api.js` has for the host.
    fn call_api<'js, A: IntoArgs<'js>, T: FromJs<'js>>(
        &self,
        ctx: &Ctx<'js>,
        name: &str,
        arguments: A,
    ) -> rquickjs::Result<T> {
        let api = self.api.borrow().clone().expect("api.js runs first").restore(ctx)?;
        api.get::<_, Function<'js>>(name)?.call(arguments)
    }
}
