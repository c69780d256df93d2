//! The panes round the canvas. Each draws the active tab and asks for changes through actions.

mod bytecode;
mod compilations;
mod findings;
mod flame;
mod node;
mod node_row;
mod notes;
mod overview;
mod panel;
mod phases;
mod runs;
mod search;
mod source;
mod stack;

use egui::{Rangef, Ui};

use self::bytecode::BytecodePane;
use self::compilations::CompilationsPane;
use self::findings::FindingsPane;
use self::flame::FlamePane;
use self::node::NodePane;
pub(crate) use self::node_row::describe_node;
use self::overview::Overview;
pub(crate) use self::panel::rest;
use self::panel::{Edge, panel};
pub(crate) use self::phases::PhasesPane;
use self::runs::RunsPane;
use self::search::SearchBox;
pub(crate) use self::search::query_error_ui;
pub(crate) use self::source::MarkedLine;
use self::source::{Side, SourcePane};
use self::stack::StackPane;
use crate::state::{Action, Tab, Workspace};
use crate::widgets;

/// What the table of compilations needs for its counts.
const TABLE_WIDTH: f32 = 334.0;
/// What the window needs for all its panels, with the listing and the machine code side by side.
const ROOM_FOR_A_SPLIT: f32 = 1500.0;
/// What the drawer needs to say that no source was found.
const EMPTY_DRAWER_HEIGHT: f32 = 160.0;
/// Until a pane is dragged, it takes this share of the room that the earlier ones have left.
const LEFT_SHARES: Rangef = Rangef { min: 0.2, max: 0.27 };
const TABLE_SHARES: Rangef = Rangef { min: 0.16, max: 0.42 };
const RIGHT_SHARE: f32 = 0.27;
const LONE_RIGHT_SHARE: f32 = 0.2;
const STACK_SHARE: f32 = 0.42;
const DRAWER_SHARE: f32 = 0.31;
const IDLE_INTERPRETER_SHARE: f32 = 0.36;

#[derive(Clone, Copy, PartialEq)]
enum Outline {
    Phases,
    Findings,
    Inlining,
    Notes,
}

#[derive(Clone, Copy, PartialEq)]
enum Drawer {
    Sources,
    Bytecode,
    Size,
    Runs,
}

pub(crate) struct Panes {
    pub(crate) search: SearchBox,
    pub(crate) compilations: CompilationsPane,
    pub(crate) phases: PhasesPane,
    pub(crate) overview: Overview,
    findings: FindingsPane,
    node: NodePane,
    stack: StackPane,
    guest: SourcePane,
    interpreter: SourcePane,
    bytecode: BytecodePane,
    flame: FlamePane,
    runs: RunsPane,
    outline: Outline,
    drawer: Drawer,
    /// The source pane that "Open in editor" means.
    last_side: Side,
    /// To be shown once the tab has the graph that was asked for with it.
    pub(crate) awaited_frame: Option<seaglass_analysis::stack::Frame>,
}

impl Default for Panes {
    fn default() -> Self {
        Self {
            search: SearchBox::default(),
            compilations: CompilationsPane::default(),
            phases: PhasesPane::default(),
            overview: Overview::default(),
            findings: FindingsPane::default(),
            node: NodePane::default(),
            stack: StackPane::default(),
            guest: SourcePane::new(Side::Guest),
            interpreter: SourcePane::new(Side::Interpreter),
            bytecode: BytecodePane::default(),
            flame: FlamePane::default(),
            runs: RunsPane::default(),
            outline: Outline::Phases,
            drawer: Drawer::Sources,
            last_side: Side::Guest,
            awaited_frame: None,
        }
    }
}

impl Panes {
    pub(crate) fn show_frame(&mut self, frame: seaglass_analysis::stack::Frame) {
        self.drawer = Drawer::Sources;
        self.last_side = Side::of(&frame);
        match self.last_side {
            Side::Guest => self.guest.show_frame(frame),
            Side::Interpreter => self.interpreter.show_frame(frame),
        }
    }

    pub(crate) fn show_findings(&mut self) {
        self.outline = Outline::Findings;
        self.findings.list_every_kind();
    }

    pub(crate) fn compare_with(&mut self, other_run: std::path::PathBuf, workspace: &Workspace) {
        self.drawer = Drawer::Runs;
        self.overview.show_runs();
        self.runs.compare_with(other_run, workspace);
    }

    pub(crate) fn editor_action(&self) -> Option<Action> {
        let guest = self.guest.editor_action().filter(|_| self.last_side == Side::Guest);
        guest.or_else(|| self.interpreter.editor_action())
    }

    /// The line that "Open in editor" would go to, if one is marked.
    pub(crate) fn marked_line(&self) -> Option<MarkedLine> {
        let mut panes = [&self.guest, &self.interpreter];
        panes.sort_by_key(|pane| (!pane.has_picked_line(), pane.side != self.last_side));
        panes.into_iter().find_map(SourcePane::marked_line)
    }

    /// The finding whose details are on the screen.
    pub(crate) fn open_finding(&self, tab: &Tab) -> Option<&seaglass_analysis::findings::Finding> {
        self.findings.chosen().filter(|_| self.outline == Outline::Findings && tab.is_settled())
    }

    /// The work that goes on whether or not the panes are drawn.
    pub(crate) fn update(&mut self, workspace: &Workspace, tab: &Tab) {
        self.phases.update(workspace, tab);
        self.guest.update(workspace, tab);
        self.interpreter.update(workspace, tab);
        if let Some(frame) = self.awaited_frame.take_if(|_| tab.is_settled()) {
            self.show_frame(frame);
        }
    }

    /// Draws the run as a whole, in place of the graph and all of its panes.
    pub(crate) fn overview_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.overview.ui(ui, workspace, &mut self.runs);
    }

    /// Draws the side panels, and leaves the middle of `ui` free. If that `is_split` in two and the
    /// window is narrow, the left panel gives way.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        tab: Option<&Tab>,
        is_split: bool,
    ) {
        let has_left = !is_split || ui.available_width() >= ROOM_FOR_A_SPLIT;
        if has_left {
            let share = LEFT_SHARES.clamp(TABLE_WIDTH / ui.available_width());
            panel(ui, workspace, Edge::Left, "left", share, |ui, workspace| {
                self.left_ui(ui, workspace, tab)
            });
        }
        let Some(tab) = tab else { return };
        let share = if has_left { RIGHT_SHARE } else { LONE_RIGHT_SHARE };
        panel(ui, workspace, Edge::Right, "right", share, |ui, workspace| {
            panel(ui, workspace, Edge::Bottom, "stack", STACK_SHARE, |ui, workspace| {
                let open: Vec<_> =
                    self.guest.frame().into_iter().chain(self.interpreter.frame()).collect();
                self.stack.ui(ui, workspace, tab, &open);
            });
            rest(ui, |ui| self.node.ui(ui, workspace, tab));
        });
        let share = self.drawer_share(ui.available_height());
        panel(ui, workspace, Edge::Bottom, "drawer", share, |ui, workspace| {
            self.drawer_ui(ui, workspace, tab)
        });
    }

    /// With no sources to show, the drawer leaves its room to the graph.
    fn drawer_share(&self, room: f32) -> f32 {
        let panes = [&self.guest, &self.interpreter];
        if self.drawer == Drawer::Sources && panes.iter().all(|pane| pane.has_found_nothing()) {
            DRAWER_SHARE.min(EMPTY_DRAWER_HEIGHT / room)
        } else {
            DRAWER_SHARE
        }
    }

    fn left_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: Option<&Tab>) {
        if let Some(tab) = tab {
            // The table leaves the phases whatever room it has no rows for.
            let table = TABLE_SHARES.clamp(self.compilations.height() / ui.available_height());
            panel(ui, workspace, Edge::Bottom, "outline", 1.0 - table, |ui, workspace| {
                self.outline_ui(ui, workspace, tab)
            });
        }
        rest(ui, |ui| self.compilations.ui(ui, workspace, tab));
    }

    fn outline_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) {
        widgets::heading_bar(ui, |ui| {
            widgets::pane_tab(ui, &mut self.outline, Outline::Phases, "Phases");
            widgets::pane_tab(ui, &mut self.outline, Outline::Findings, "Findings");
            widgets::pane_tab(ui, &mut self.outline, Outline::Inlining, "Inlining");
            widgets::pane_tab(ui, &mut self.outline, Outline::Notes, "Notes");
        });
        match self.outline {
            Outline::Phases => self.phases.ui(ui, workspace, tab, None),
            Outline::Findings => {
                if self.findings.list_ui(ui, workspace, tab) {
                    self.outline = Outline::Inlining;
                }
            }
            Outline::Inlining => self.findings.inlining_ui(ui, workspace, tab),
            Outline::Notes => notes::list_ui(ui, workspace),
        }
    }

    fn drawer_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) {
        widgets::heading_bar(ui, |ui| {
            widgets::pane_tab(ui, &mut self.drawer, Drawer::Sources, "Sources");
            widgets::pane_tab(ui, &mut self.drawer, Drawer::Bytecode, "Bytecode");
            widgets::pane_tab(ui, &mut self.drawer, Drawer::Size, "Size");
            widgets::pane_tab(ui, &mut self.drawer, Drawer::Runs, "Two runs");
            widgets::from_right(ui, |ui| match self.drawer {
                Drawer::Sources => {}
                Drawer::Bytecode => self.bytecode.tools_ui(ui),
                Drawer::Size => self.flame.tools_ui(ui),
                Drawer::Runs => self.runs.tools_ui(ui, workspace),
            });
        });
        match (self.drawer, tab.scene()) {
            (Drawer::Sources, _) => self.sources_ui(ui, workspace, tab),
            (Drawer::Bytecode, _) => self.bytecode.ui(ui, workspace, tab),
            (Drawer::Size, Some(scene)) => self.flame.ui(ui, workspace, scene),
            (Drawer::Size, None) => {}
            (Drawer::Runs, _) => self.runs.ui(ui, workspace, ""),
        }
    }

    /// A Java method has no guest, and an AST no interpreter: then one pane takes the whole width.
    fn sources_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) {
        if self.guest.has_nothing() {
            return rest(ui, |ui| self.interpreter.ui(ui, workspace, tab));
        }
        if !self.interpreter.has_nothing() {
            let is_idle = self.interpreter.has_found_nothing() && !self.guest.has_found_nothing();
            let share = if is_idle { IDLE_INTERPRETER_SHARE } else { 0.5 };
            panel(ui, workspace, Edge::Right, "interpreter", share, |ui, workspace| {
                self.interpreter.ui(ui, workspace, tab);
            });
        }
        rest(ui, |ui| self.guest.ui(ui, workspace, tab));
    }
}
