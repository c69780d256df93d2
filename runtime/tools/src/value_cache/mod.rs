//! A cache of variables' values that outlives a run, for programs that run again after each edit.
//!
//! It covers the assignments of one function, the program's entry. While a right side runs, the
//! cache records the variables that it reads and the functions that it calls. In a later run the
//! same right side is skipped if those variables have the same values and those functions the same
//! code. So nothing has to be worked out from the edit, and no edit can leave a stale value.
//!
//! Values are kept as deep copies, and each reuse builds fresh objects. What cannot be replayed
//! from a copy is never kept: a call with an effect, or a change to an object that was read.

mod code;
mod recorder;
mod snapshot;
mod summary;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::instrument::Binding;
use seaglass_engine::{Definition, Engine};

use self::code::Fingerprint;
use self::recorder::Recorder;
use self::snapshot::Snapshot;
pub use self::summary::{Cause, Refusal, Summary, Variable};

/// What earlier runs computed. It holds nothing of any engine, so each run can have a new one.
#[derive(Default)]
pub struct ValueCache {
    /// By the variable and the code of its right side. One in a loop has an entry for each round.
    entries: HashMap<(Arc<str>, Fingerprint), Vec<Arc<Entry>>>,
    /// The [`outline`](seaglass_engine::Language::outline) of the program that they are for.
    outline: String,
}

/// One computation of a right side.
struct Entry {
    /// The variables that it read, in that order.
    inputs: Vec<(Arc<str>, Snapshot)>,
    /// The functions that it called, directly or not.
    functions: Vec<(Arc<str>, Fingerprint)>,
    /// Its objects are numbered on from those of the inputs, and can refer to them.
    result: Snapshot,
}

/// The cache at work in one run.
pub struct CachedRun {
    recorder: Rc<Recorder>,
    call_counters: Binding,
}

impl ValueCache {
    /// Goes to work on the assignments of `entry`, which is about to be called.
    pub fn attach(&self, engine: &Engine, entry: &Definition) -> CachedRun {
        let (recorder, call_counters) = Recorder::attach(engine, entry, self);
        CachedRun { recorder, call_counters }
    }

    /// Code that looks the same may mean something else under another outline.
    fn entries_for(&self, key: &(Arc<str>, Fingerprint), outline: &str) -> Vec<Arc<Entry>> {
        self.entries.get(key).filter(|_| self.outline == outline).cloned().unwrap_or_default()
    }

    fn knows_variable(&self, name: &str) -> bool {
        self.entries.keys().any(|(variable, _)| &**variable == name)
    }
}

impl CachedRun {
    /// Takes its instruments off, puts what the run computed in `cache`, and says what it did.
    /// Entries for code that is gone are dropped. Those that the run did not reach are kept.
    pub fn finish(self, engine: &Engine, cache: &mut ValueCache) -> Summary {
        self.call_counters.dispose(engine);
        let (updated, summary) = self.recorder.finish(engine);
        *cache = updated;
        summary
    }
}
