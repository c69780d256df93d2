//! What is said of a compilation that did not end as it should, so that it cannot pass for one that did.

use crate::compilations::{Compilation, Ending};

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
