//! What a pane can ask of the window. Panes only draw and ask; the window acts once the frame is
//! drawn, so every pane of a frame sees the same state.

use std::path::PathBuf;
use std::sync::Arc;

use seaglass_analysis::notebook::Placed;
use seaglass_analysis::run::Function;
use seaglass_analysis::simplify::View;
use seaglass_analysis::source::SourceFile;
use seaglass_analysis::stack::Frame;
use seaglass_formats::NodeId;
use seaglass_layout::paint::Colouring;

use super::{Aim, Place, Selection};
use crate::command::Command;

pub(crate) enum Action {
    Run(Command),
    AskForPath(Purpose),
    UsePath(Purpose, PathBuf),
    /// Shows a graph in the active tab, with these nodes selected or else those that were.
    Show(Place, Option<Selection>),
    ShowInNewTab(Place),
    /// Shows how the second graph differs from the first.
    ShowDiff {
        old: Place,
        new: Place,
        selection: Option<Selection>,
    },
    Select(Selection, Aim),
    SetView(View),
    /// IGV's double-click: isolates a node, adds it to the extract, or takes it out.
    ToggleNode(NodeId),
    SetColouring(Colouring),
    ShowFrame(Frame),
    /// The same, once the graph that has just been asked for is there.
    ShowFrameWhenReady(Frame),
    /// Chooses a function in the report.
    ShowFunction(Function),
    EditNote(Box<Placed>),
    /// Says something in the status bar.
    Tell(String),
    /// Opens the user's editor at a line.
    Edit(Arc<SourceFile>, u32),
    ActivateTab(usize),
    ShowReport,
    CloseTab(usize),
    CloseDumps,
    /// Goes on with the scans that were cancelled.
    ResumeScans,
    ShowFindings,
    ShowProblems,
}

/// What a path is wanted for.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Purpose {
    Files,
    Folder,
    SourceRoot,
    OtherRun,
}

impl Purpose {
    /// That of the dialog which asks for the path.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Files | Self::Folder => "Open",
            Self::SourceRoot => "Add a source root",
            Self::OtherRun => "Compare with another run",
        }
    }
}
