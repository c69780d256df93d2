//! A run's warnings of compilations that did not end as they should: one for each kind of ending.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::advice::Setting;
use crate::compilations::{Compilation, Ending};

/// A compilation's folder, process and call target, in a form that outlives its dump.
type Target = (Option<PathBuf>, String, String);

/// Gathers the warnings of files that are opened one after another, and keeps none of their indexes.
#[derive(Debug, Default)]
pub struct Caveats {
    amiss: Vec<Amiss>,
    /// The file and the first graph of each of those, since a file may be named twice.
    noted: FxHashSet<(PathBuf, usize)>,
    /// The numbers of the compilations whose ASTs may be in another file.
    without_asts: FxHashMap<Target, Vec<Option<u64>>>,
    has_stopped: bool,
}

#[derive(Debug)]
struct Amiss {
    ending: Ending,
    warning: String,
    /// Set if it has only ASTs. Nothing is amiss then, if the rest is in another file.
    twin: Option<(Target, Option<u64>)>,
}

impl Caveats {
    pub(super) fn of<'a>(compilations: impl Iterator<Item = &'a Compilation>) -> Self {
        let mut caveats = Self::default();
        compilations.for_each(|compilation| caveats.note(compilation));
        caveats
    }

    /// Notes that ASTs which come by themselves may be this compilation's.
    pub(super) fn expect_asts_of(&mut self, compilation: &Compilation) {
        if compilation.asts().is_empty() {
            self.without_asts.entry(target_of(compilation)).or_default().push(compilation.id());
        }
    }

    pub(super) fn note(&mut self, compilation: &Compilation) {
        let (ending, landing) = (compilation.ending(), compilation.landing());
        let is_stopped = matches!(ending, Ending::Stopped(_));
        // The warning of a damaged file has said why it stops.
        let is_news = !is_stopped || landing.dump().warnings().is_empty();
        let Some(mut warning) = compilation.caveat().filter(|_| is_news) else { return };
        if !self.noted.insert((landing.dump().path().to_owned(), compilation.graphs()[0].index())) {
            return;
        }
        // This decodes a graph, so it is done only for the one that is told.
        if is_stopped
            && !std::mem::replace(&mut self.has_stopped, true)
            && let Some(trace) = compilation.producer().option(Setting::TraceCompilation)
        {
            warning += &format!("; the log of {trace} says which");
        }
        let has_only_asts = compilation.asts().len() == compilation.graphs().len();
        let twin = has_only_asts.then(|| (target_of(compilation), compilation.id()));
        self.amiss.push(Amiss { ending: ending.clone(), warning, twin });
    }

    /// One warning for each kind of ending, however many compilations have it.
    pub fn warnings(self) -> Vec<String> {
        let Self { mut amiss, mut without_asts, .. } = self;
        let mut takes_twin = |(target, id): &(Target, Option<u64>)| {
            let others = without_asts.get_mut(target)?;
            let found = others.iter().position(|other| id.is_none() || other == id)?;
            Some(others.swap_remove(found))
        };
        amiss.retain(|it| it.twin.as_ref().and_then(&mut takes_twin).is_none());
        amiss.sort_by_key(|it| it.ending.name());
        let kinds = amiss.chunk_by(|one, next| one.ending.name() == next.ending.name());
        kinds.map(|alike| alike[0].with_others(alike.len() - 1)).collect()
    }
}

impl Amiss {
    fn with_others(&self, others: usize) -> String {
        let Self { ending, warning, .. } = self;
        match (others, ending) {
            (0, _) => warning.clone(),
            (_, Ending::Failed(_)) => {
                format!("{}; {others} more failed", warning.trim_end_matches('.'))
            }
            _ => format!("{warning}; the same holds for {others} more"),
        }
    }
}

fn target_of(compilation: &Compilation) -> Target {
    let (folder, process, target) = compilation.target();
    (folder.map(Into::into), process.to_owned(), target.to_owned())
}
