//! What is chosen in the overview, and where that leads.

use seaglass_analysis::compilation::GraphRef;
use seaglass_analysis::markdown;
use seaglass_analysis::report::{Problem, Report};
use seaglass_analysis::run::{Event, Function};
use seaglass_analysis::stack::Frame;

use crate::state::{Action, Selection, Workspace};

#[derive(Clone)]
pub(super) struct Choice {
    pub(super) function: Function,
    pub(super) problem: Option<Problem>,
    pub(super) event: Option<Event>,
    /// Whether the user asked for the events, and not for the source.
    pub(super) shows_events: bool,
}

impl Choice {
    pub(super) fn new(function: &Function, problem: Option<&Problem>) -> Self {
        let event = problem.and_then(|problem| problem.event.clone());
        let shows_events = event.is_some() && problem.is_some_and(|it| it.node.is_none());
        Self { function: function.clone(), problem: problem.cloned(), event, shows_events }
    }

    pub(super) fn of_event(function: &Function, event: Option<Event>) -> Self {
        Self { function: function.clone(), problem: None, event, shows_events: true }
    }

    pub(super) fn is_of(&self, function: &Function) -> bool {
        self.function.label() == function.label()
    }

    pub(super) fn is(&self, function: &Function, problem: Option<&Problem>) -> bool {
        self.is_of(function) && self.problem.as_ref().map(|it| it.kind) == problem.map(|it| it.kind)
    }

    /// The same choice in a later report, if that still has the function.
    pub(super) fn renewed(self, report: &Report) -> Option<Self> {
        let row = report.rows().iter().find(|row| self.is_of(&row.function))?;
        let problem = row.problems.iter().find(|it| self.is(&row.function, Some(it))).cloned();
        Some(Self { function: row.function.clone(), problem, ..self })
    }

    pub(super) fn place(&self) -> Option<&Frame> {
        self.problem.as_ref().and_then(|it| it.place.as_ref()).or(self.function.place())
    }

    /// The problem's graph, or else the code that the function ended with.
    pub(super) fn graph(&self) -> Option<&GraphRef> {
        let code = self.function.current().first().or(self.function.compilations().last());
        self.problem.as_ref().and_then(|it| it.graph.as_ref()).or(code.map(|it| it.landing()))
    }

    pub(super) fn graph_action(&self) -> Option<Action> {
        let node = self.problem.as_ref().and_then(|problem| problem.node);
        Some(Action::Show(self.graph()?.into(), node.map(Selection::one)))
    }

    pub(super) fn copy_markdown(&self, workspace: &mut Workspace) {
        let Some(problem) = &self.problem else {
            return "Choose a problem first".clone_into(&mut workspace.news);
        };
        let anchor = self.function.anchor();
        let run = workspace.library.paths().find(|it| anchor.starts_with(it)).unwrap_or(anchor);
        let text = markdown::problem(&self.function, problem, &run.to_string_lossy());
        workspace.copy_markdown("problem", text);
    }
}
