//! What is said of a compilation that did not end as it should, so that it cannot pass for one that did.

use crate::advice::Setting;
use crate::compilation::{Compilation, Ending};

const UNTOLD: &str = "it failed, was cancelled or is still running";

impl Compilation {
    /// A few words for its row in a table, unless it is whole.
    pub fn remark(&self) -> Option<String> {
        match self.ending() {
            Ending::Whole => None,
            Ending::Failed(reason) => Some(format!("failed: {reason}")),
            Ending::Unfinished(last) | Ending::Stopped(last) => {
                Some(format!("unfinished: ends at \"{last}\""))
            }
            Ending::NoIr => Some("no compiler graph".to_owned()),
        }
    }

    /// A sentence on how it ended and what that means for its graphs, unless it is whole.
    pub fn caveat(&self) -> Option<String> {
        let title = self.title();
        Some(match self.ending() {
            Ending::Whole => return None,
            Ending::Failed(reason) => format!("the compilation of {title} failed: {reason}"),
            Ending::Unfinished(last) => {
                format!(
                    "the dump of {title} ends at \"{last}\", so its graph is not the optimised one"
                )
            }
            Ending::Stopped(last) => {
                format!(
                    "the dump of {title} ends at \"{last}\", so its code may never have run: {UNTOLD}"
                )
            }
            Ending::NoIr => format!(
                "the compilation of {title} has no compiler graph: that is in another file, or {UNTOLD}"
            ),
        })
    }
}

/// One warning for each kind of ending, however many compilations have it.
pub(super) fn warnings<'a>(compilations: impl Iterator<Item = &'a Compilation>) -> Vec<String> {
    let is_news = |compilation: &&Compilation| match compilation.ending() {
        Ending::Whole => false,
        // The warning of a damaged file has said why it stops.
        Ending::Stopped(_) => compilation.landing().dump().warnings().is_empty(),
        _ => true,
    };
    let mut amiss: Vec<_> = compilations.filter(is_news).collect();
    amiss.sort_by_key(|compilation| compilation.ending().name());
    let kinds = amiss.chunk_by(|one, next| one.ending().name() == next.ending().name());
    kinds.filter_map(|alike| warning(alike[0], alike.len() - 1)).collect()
}

fn warning(first: &Compilation, others: usize) -> Option<String> {
    let mut warning = first.caveat()?;
    if let Ending::Stopped(_) = first.ending()
        && let Some(trace) = first.producer().option(Setting::TraceCompilation)
    {
        warning += &format!("; the log of {trace} says which");
    }
    Some(match (others, first.ending()) {
        (0, _) => warning,
        (_, Ending::Failed(_)) => {
            format!("{}; {others} more failed", warning.trim_end_matches('.'))
        }
        _ => format!("{warning}; the same holds for {others} more"),
    })
}
