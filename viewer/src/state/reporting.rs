//! The report on the open run, which fills in while the graphs are examined.

use seaglass_analysis::report::Report;
use seaglass_analysis::run::Run;
use seaglass_formats::Progress;

use super::Workspace;
use crate::jobs::{Shared, Streamed};

#[derive(Default)]
pub(crate) struct Reporting {
    /// For a run, and whether its graphs are examined too, which waits until all files are read.
    reports: Streamed<(Shared<Run>, bool), (Report, bool)>,
    shown: Option<Shared<Report>>,
    /// Whether a run has been examined to the end. Its report then stays until the next is as far.
    has_finished: bool,
}

impl Reporting {
    pub(crate) fn update(&mut self, workspace: &Workspace) {
        if let Some((report, is_final)) = self.reports.take().pop()
            && (is_final || !self.has_finished)
        {
            self.has_finished = is_final && !report.rows().is_empty();
            self.shown = Some(Shared::new(report));
        }
        let (run, examines) = (workspace.library.run().clone(), workspace.library.is_settled());
        if self.progress().is_some() || (self.has_finished && !examines) {
            return;
        }
        self.reports.get(&workspace.jobs, (run.clone(), examines), move |progress, emit| {
            if !examines {
                _ = emit((Report::new(&run), false));
                return;
            }
            let report = Report::examine(&run, progress, |report| emit((report, false)));
            _ = emit((report, true));
        });
    }

    pub(crate) fn report(&self) -> Option<&Shared<Report>> {
        self.shown.as_ref()
    }

    pub(crate) fn progress(&self) -> Option<&Progress> {
        self.reports.progress()
    }

    /// Whether the user stopped the work, so that some functions' graphs were not examined.
    pub(crate) fn was_cancelled(&self) -> bool {
        self.progress().is_none() && self.reports.was_cancelled()
    }

    pub(crate) fn start_again(&mut self) {
        self.reports = Streamed::default();
    }
}
