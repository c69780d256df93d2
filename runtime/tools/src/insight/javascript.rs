//! The embedded QuickJS: entering it, and saying what went wrong in it.

#![expect(unsafe_code, reason = "rquickjs has no safe way to re-enter, or to move the stack limit")]

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rquickjs::context::EvalOptions;
use rquickjs::runtime::RejectionTracker;
use rquickjs::{Coerced, Context, Ctx, Error, FromJs, Persistent, Result, Runtime, Value, qjs};
use seaglass_engine::{Engine, Source};

/// The name that stack traces give to `api.js`.
pub(super) const API_FILE: &str = "<insight>";
/// Counted from wherever the program is when it calls a handler. The engine's reserve covers it.
const STACK_BYTES: usize = 16 << 20;
const HEAP_BYTES: usize = 2 << 30;
/// The command of `js_std_cmd` that takes the stack of the last value that was thrown.
const TAKE_BACKTRACE: i32 = 2;

scoped_tls::scoped_thread_local!(static ENGINE: Engine);

/// For a function that JavaScript calls: the engine on whose behalf it runs.
pub(super) fn with_engine<T>(work: impl FnOnce(&Engine) -> T) -> T {
    ENGINE.with(work)
}

/// The promises that were rejected and have no handler yet, each with its reason.
type Rejections = RefCell<Vec<[Persistent<Value<'static>>; 2]>>;

pub(super) struct JavaScript {
    /// First, and so dropped before the runtime.
    rejections: Rc<Rejections>,
    context: Context,
    /// More than one while a handler has called the program, and that has reached another hook.
    entries: Cell<usize>,
}

impl JavaScript {
    pub(super) fn new() -> Result<Self> {
        let runtime = Runtime::new()?;
        runtime.set_max_stack_size(STACK_BYTES);
        runtime.set_memory_limit(HEAP_BYTES);
        let rejections = Rc::default();
        runtime.set_host_promise_rejection_tracker(Some(tracker(Rc::downgrade(&rejections))));
        Ok(Self { rejections, context: Context::full(&runtime)?, entries: Cell::new(0) })
    }

    pub(super) fn enter<T>(
        &self,
        engine: &Engine,
        work: impl for<'js> FnOnce(&Ctx<'js>) -> T,
    ) -> T {
        if self.entries.get() == 0 {
            // SAFETY: the runtime lives as long as its context, and no JavaScript is running.
            unsafe { qjs::JS_UpdateStackTop(self.context.get_runtime_ptr()) };
        }
        // SAFETY: the runtime never leaves this thread, which is all that its lock would ensure.
        // `work` takes any lifetime, so no value can get out of it or mix with another runtime's.
        let ctx = unsafe { Ctx::from_raw(self.context.as_raw()) };
        self.entries.update(|count| count + 1);
        let result = ENGINE.set(engine, || work(&ctx));
        self.entries.update(|count| count - 1);
        result
    }

    /// Settles promises and runs finalisers, unless a handler is still under way.
    /// A rejection that nothing has handled by then is an error.
    pub(super) fn run_jobs(&self, ctx: &Ctx<'_>) -> Result<()> {
        if self.entries.get() > 1 {
            return Ok(());
        }
        ctx.drain_jobs().or_else(|failure| Err(ctx.throw(failure.into_value(ctx)?)))?;
        match self.rejections.take().into_iter().next() {
            Some([_, reason]) => Err(ctx.throw(reason.restore(ctx)?)),
            None => Ok(()),
        }
    }
}

fn tracker(rejections: Weak<Rejections>) -> RejectionTracker {
    Box::new(move |ctx, promise, reason, is_handled| {
        let Some(rejections) = rejections.upgrade() else { return };
        let mut rejections = rejections.borrow_mut();
        if is_handled {
            rejections.retain(|[known, _]| {
                known.clone().restore(&ctx).is_ok_and(|known| known != promise)
            });
        } else {
            rejections.push([promise, reason].map(|value| Persistent::save(&ctx, value)));
        }
    })
}

/// Runs a script in sloppy mode, as GraalJS does.
pub(super) fn evaluate<'js, T: FromJs<'js>>(ctx: &Ctx<'js>, name: &str, text: &str) -> Result<T> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some(name.to_owned());
    ctx.eval_with_options(text, options)
}

/// Where the last value was thrown. A thrown string has no `stack` of its own to tell that.
pub(super) fn take_backtrace(ctx: &Ctx<'_>) -> Option<String> {
    let mut backtrace = qjs::JS_UNDEFINED;
    // SAFETY: this command takes a context and a place for a value, which the caller then owns.
    let backtrace = unsafe {
        qjs::js_std_cmd(TAKE_BACKTRACE, ctx.as_raw().as_ptr(), &raw mut backtrace);
        Value::from_raw(ctx.clone(), backtrace)
    };
    backtrace.as_string()?.to_string().ok()
}

/// `insight: trace.js:3: TypeError: ...`, with the script's innermost line.
pub(super) fn describe_failure(ctx: &Ctx<'_>, error: Error, script: &Source) -> String {
    let name = script.name();
    if !error.is_exception() {
        return format!("insight: {name}: {error}");
    }
    let (thrown, backtrace) = (ctx.catch(), take_backtrace(ctx));
    // A handler that called the program passes on the failure of another, which has its place.
    let message = thrown.as_exception().and_then(|exception| exception.message());
    if let Some(nested) = message.filter(|message| message.starts_with("insight: ")) {
        return nested;
    }
    let stack = thrown.as_exception().and_then(|exception| exception.stack());
    let line = stack.iter().chain(&backtrace).find_map(|stack| innermost_line(stack, name));
    let place = line.map_or(name.to_owned(), |line| format!("{name}:{line}"));
    let text = thrown
        .get::<Coerced<String>>()
        .map_or_else(|_| format!("a thrown {}", thrown.type_name()), |Coerced(text)| text);
    format!("insight: {place}: {text}")
}

fn innermost_line(stack: &str, file: &str) -> Option<usize> {
    let (_, after) = stack.split_once(&format!("{file}:"))?;
    after.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}
