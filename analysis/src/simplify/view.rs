//! What the user has asked to see.

use std::collections::BTreeSet;

use seaglass_formats::NodeId;

use super::{Fold, Style, Switch};

/// A style, its switches, and the nodes that are extracted, hidden, revealed or folded.
///
/// Nodes are named by id, so a view carries over from one phase to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    style: Style,
    switches: BTreeSet<Switch>,
    /// Empty when the whole graph shows.
    pub(super) extracted: BTreeSet<NodeId>,
    pub(super) hidden: BTreeSet<NodeId>,
    pub(super) revealed: BTreeSet<NodeId>,
    /// While all instructions are folded, those listed here are the exceptions.
    pub(super) folds: Vec<Fold>,
    faint_neighbours: bool,
}

impl Default for View {
    fn default() -> Self {
        View::new(Style::default())
    }
}

impl View {
    /// The whole graph in a style.
    pub fn new(style: Style) -> Self {
        View {
            style,
            switches: switches_of(style),
            extracted: BTreeSet::new(),
            hidden: BTreeSet::new(),
            revealed: BTreeSet::new(),
            folds: Vec::new(),
            faint_neighbours: true,
        }
    }

    /// The style that was last chosen.
    pub fn style(&self) -> Style {
        self.style
    }

    /// Chooses a style, and sets every switch as that style has it.
    pub fn set_style(&mut self, style: Style) {
        (self.style, self.switches) = (style, switches_of(style));
    }

    /// Whether a simplification is made.
    pub fn is_on(&self, switch: Switch) -> bool {
        self.switches.contains(&switch)
    }

    /// Turns one simplification on or off.
    pub fn set(&mut self, switch: Switch, on: bool) {
        if switch == Switch::Instructions {
            self.folds.retain(|fold| !fold.is_instruction());
        }
        if on {
            self.switches.insert(switch);
        } else {
            self.switches.remove(&switch);
        }
    }

    /// Shows only these nodes. With none, shows the whole graph.
    pub fn extract(&mut self, ids: impl IntoIterator<Item = NodeId>) {
        self.extracted = ids.into_iter().collect();
        self.hidden.retain(|id| !self.extracted.contains(id));
    }

    /// Brings these nodes back, if an extract leaves them out or they were hidden.
    pub fn expand(&mut self, ids: impl IntoIterator<Item = NodeId>) {
        for id in ids {
            self.hidden.remove(&id);
            if !self.extracted.is_empty() {
                self.extracted.insert(id);
            }
        }
    }

    /// Hides these nodes. Control flow is joined up round them.
    pub fn hide(&mut self, ids: impl IntoIterator<Item = NodeId>) {
        for id in ids {
            self.revealed.remove(&id);
            self.extracted.remove(&id);
            self.hidden.insert(id);
        }
    }

    /// Gives a node a box of its own, whatever hides it.
    pub fn reveal(&mut self, id: NodeId) {
        self.expand([id]);
        self.revealed.insert(id);
    }

    /// Whether a node has been revealed.
    pub fn is_revealed(&self, id: NodeId) -> bool {
        self.revealed.contains(&id)
    }

    /// IGV's double-click: isolates a node of the whole graph, adds a faint one to the extract,
    /// and takes an extracted one out. Taking the last one out shows the whole graph again.
    pub fn toggle(&mut self, id: NodeId) {
        if !self.extracted.remove(&id) {
            self.hidden.remove(&id);
            self.extracted.insert(id);
        }
    }

    /// Undoes all extracting, hiding and revealing.
    pub fn show_all(&mut self) {
        self.extracted.clear();
        self.hidden.clear();
        self.revealed.clear();
    }

    /// Whether nodes are extracted or hidden.
    pub fn is_narrowed(&self) -> bool {
        !self.extracted.is_empty() || !self.hidden.is_empty()
    }

    /// Whether an extract also shows its neighbours, faintly. It does by default.
    pub fn faint_neighbours(&self) -> bool {
        self.faint_neighbours
    }

    /// Says whether an extract also shows its neighbours, faintly.
    pub fn set_faint_neighbours(&mut self, on: bool) {
        self.faint_neighbours = on;
    }

    /// Folds a loop, a call or an instruction into one node, or unfolds it.
    pub fn toggle_fold(&mut self, fold: Fold) {
        if self.folds.contains(&fold) {
            self.folds.retain(|folded| *folded != fold);
        } else {
            self.folds.push(fold);
        }
    }

    /// Whether a loop, a call or an instruction is folded.
    pub fn is_folded(&self, fold: &Fold) -> bool {
        self.folds.contains(fold) != (fold.is_instruction() && self.is_on(Switch::Instructions))
    }

    /// Unfolds every loop, call and instruction.
    pub fn unfold_all(&mut self) {
        self.switches.remove(&Switch::Instructions);
        self.folds.clear();
    }
}

fn switches_of(style: Style) -> BTreeSet<Switch> {
    Switch::ALL.iter().copied().filter(|&switch| style.includes(switch)).collect()
}
