//! The colour of each node, and the legend that explains it.

use std::str::FromStr;

use rustc_hash::FxHashMap;
use seaglass_analysis::classify::{AstCost, CallState, ValueType};
use seaglass_analysis::flow::{Flow, Kind};
use seaglass_analysis::machine::NodeTime;
use seaglass_analysis::numbers::percent;
use seaglass_analysis::simplify::{UnknownName, times};
use seaglass_formats::{Graph, Node, NodeId};

use super::palette::{AMBER, GREEN, GREY, PINK, PLAIN, PURPLE, SKY, Tone, VERMILION};
use super::{Colour, Palette, Theme};
use crate::NodeBox;
use crate::picture::content::SetRow;

/// How far the neighbours of an extract fade towards the background.
pub(super) const FAINTNESS: f32 = 0.55;

/// What the colour of a node says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Colouring {
    /// By state in a call tree, by cost in an AST, and otherwise by kind.
    #[default]
    Auto,
    /// What it does.
    Kind,
    /// How often it runs.
    Frequency,
    /// The type of its value.
    Stamp,
    /// What the inliner decided, in a call tree.
    CallState,
    /// How far it has specialised, in an AST.
    AstCost,
    /// The time that a sampler found in its machine code, which [`Fills::mark_time`] adds.
    Time,
}

impl Colouring {
    /// Every colouring, in the order of a menu.
    pub const ALL: &[Colouring] = &[
        Colouring::Auto,
        Colouring::Kind,
        Colouring::Frequency,
        Colouring::Time,
        Colouring::Stamp,
        Colouring::CallState,
        Colouring::AstCost,
    ];

    /// Its name on the command line and in settings, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Colouring::Auto => "auto",
            Colouring::Kind => "kind",
            Colouring::Frequency => "frequency",
            Colouring::Stamp => "stamp",
            Colouring::CallState => "call-state",
            Colouring::AstCost => "ast-cost",
            Colouring::Time => "time",
        }
    }
}

impl FromStr for Colouring {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::choose(name, Colouring::ALL, Colouring::name)
    }
}

/// Sorts of node, each with its name in a legend and its colour.
type Scale<T> = [(T, &'static str, Tone)];

const CALL_STATES: &Scale<CallState> = &[
    (CallState::Inlined, "Inlined", GREEN),
    (CallState::Expanded, "Expanded", AMBER),
    (CallState::Cutoff, "Cutoff", VERMILION),
    (CallState::Indirect, "Indirect", SKY),
    (CallState::BailedOut, "BailedOut", PURPLE),
    (CallState::Removed, "Removed", GREY),
];
const AST_COSTS: &Scale<AstCost> = &[
    (AstCost::None, "none", GREY),
    (AstCost::Uninitialized, "uninitialized", PINK),
    (AstCost::Monomorphic, "monomorphic", GREEN),
    (AstCost::Polymorphic, "polymorphic", AMBER),
    (AstCost::Megamorphic, "megamorphic", VERMILION),
];
const STAMPS: &Scale<ValueType> = &[
    (ValueType::Void, "void", GREY),
    (ValueType::Integer, "integer", SKY),
    (ValueType::Float, "float", GREEN),
    (ValueType::Object, "object", AMBER),
    (ValueType::ExactObject, "exact object", PINK),
    (ValueType::NonNullObject, "non-null object", VERMILION),
    (ValueType::ExactNonNullObject, "exact non-null object", PURPLE),
];
/// Frequencies below this all count as never.
const COLDEST: f64 = 1e-3;
const HEAT_STEPS: u8 = 4;

/// The colours of one graph's nodes.
#[derive(Clone, Debug)]
pub struct Fills {
    palette: Palette,
    colours: FxHashMap<NodeId, Colour>,
    /// Only when colouring by kind: the nodes that have not been given another colour.
    kinds: FxHashMap<NodeId, Kind>,
    legend: Vec<(String, Colour)>,
}

impl Fills {
    /// Colours a graph. `flow` must be that graph's.
    pub fn new(graph: &Graph, flow: &Flow, colouring: Colouring, theme: Theme) -> Fills {
        let mut fills = Fills {
            palette: theme.palette(),
            colours: FxHashMap::default(),
            kinds: FxHashMap::default(),
            legend: Vec::new(),
        };
        let has = |test: fn(&Node) -> bool| flow.is_tree() && graph.nodes().iter().any(test);
        match colouring {
            Colouring::Auto if has(|node| AstCost::of(node).is_some()) => {
                fills.by_scale(graph, theme, AST_COSTS, AstCost::of)
            }
            Colouring::Auto
                if flow.is_tree()
                    && graph.nodes().iter().all(|node| CallState::of(node).is_some()) =>
            {
                fills.by_scale(graph, theme, CALL_STATES, CallState::of)
            }
            Colouring::Auto | Colouring::Kind => fills.by_kind(graph, flow),
            Colouring::Frequency => fills.by_frequency(graph, flow),
            Colouring::Stamp => fills.by_scale(graph, theme, STAMPS, ValueType::of),
            Colouring::CallState => fills.by_scale(graph, theme, CALL_STATES, CallState::of),
            Colouring::AstCost => fills.by_scale(graph, theme, AST_COSTS, AstCost::of),
            Colouring::Time => fills.legend = vec![("no samples".to_owned(), fills.of(Node::NONE))],
        }
        fills
    }

    /// Colours the nodes that have time, up to the one with the most.
    pub fn mark_time(&mut self, graph: &Graph, time: &NodeTime) {
        // Even one sample has to stand out from none.
        let colour = |part: f64| self.palette.heat(0.25 + 0.75 * part as f32);
        let (most, mark) = (time.most(), if time.is_inferred() { "~" } else { "" });
        let sampled = graph.nodes().iter().map(Node::id).filter(|&id| time.of(id) > 0.0);
        self.colours.extend(sampled.map(|id| (id, colour(time.of(id) / most))));
        let steps = (1..=HEAT_STEPS).map(|step| f64::from(step) / f64::from(HEAT_STEPS));
        let name = |part: f64| format!("{mark}{} of the run", percent(part * most));
        self.legend.extend(steps.filter(|_| most > 0.0).map(|part| (name(part), colour(part))));
    }

    /// Gives one node another colour.
    pub fn set(&mut self, id: NodeId, colour: Colour) {
        self.kinds.remove(&id);
        self.colours.insert(id, colour);
    }

    /// A node's colour.
    pub fn of(&self, id: NodeId) -> Colour {
        match self.kinds.get(&id) {
            Some(&kind) => self.palette.kind(kind),
            None => self.colours.get(&id).copied().unwrap_or(self.palette.kind(Kind::Other)),
        }
    }

    /// What the colours in this graph mean.
    pub fn legend(&self) -> &[(String, Colour)] {
        &self.legend
    }

    /// Replaces the legend, to explain colours that were [`set`](Self::set).
    pub fn set_legend(&mut self, legend: Vec<(String, Colour)>) {
        self.legend = legend;
    }

    /// The theme's other colours.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// A box may be of another kind than the node whose id it bears.
    fn of_box(&self, id: NodeId, kind: Kind) -> Colour {
        if self.kinds.contains_key(&id) { self.palette.kind(kind) } else { self.of(id) }
    }

    /// By kind, a block is plain, and only its rows are coloured.
    pub(super) fn of_whole_box(&self, node: &NodeBox) -> Colour {
        match (node.content.rows.is_empty(), self.is_by_kind()) {
            (false, true) => self.palette.kind(Kind::Control),
            _ => self.of_box(node.id, node.kind),
        }
    }

    /// In a listing the commonest kinds are left plain, so that the others stand out.
    pub(super) fn of_row(&self, row: &SetRow) -> Colour {
        let is_plain =
            matches!(row.kind, Kind::Control | Kind::Arithmetic | Kind::Phi | Kind::Virtual);
        self.of_box(row.id, if is_plain { Kind::Other } else { row.kind })
    }

    /// The fill and the ink of a box, for formats that draw it themselves.
    pub(crate) fn of_plain_box(&self, node: &NodeBox) -> [Colour; 2] {
        let fill = self.of_whole_box(node);
        let fade = if node.faint { FAINTNESS } else { 0.0 };
        [fill, fill.ink()].map(|colour| colour.mix(self.palette.background, fade))
    }

    pub(super) fn is_by_kind(&self) -> bool {
        !self.kinds.is_empty()
    }

    fn by_kind(&mut self, graph: &Graph, flow: &Flow) {
        let kinds = (0..graph.nodes().len()).map(|node| flow.kind(node));
        self.kinds = graph.nodes().iter().map(Node::id).zip(kinds.clone()).collect();
        let present = Kind::ALL.iter().filter(|&&kind| kinds.clone().any(|other| other == kind));
        self.legend =
            present.map(|&kind| (kind.name().to_owned(), self.palette.kind(kind))).collect();
    }

    /// On a logarithmic scale, up to the graph's hottest node.
    fn by_frequency(&mut self, graph: &Graph, flow: &Flow) {
        // A virtual object may lend its id to the box of its allocation.
        let allocation_of = |node: usize| {
            let mut users =
                graph.users(graph.nodes()[node].id()).filter_map(|it| graph.index_of(it.to));
            users.find(|&user| flow.kind(user) == Kind::Allocation)
        };
        let frequencies = (0..graph.nodes().len()).map(|node| match flow.kind(node) {
            Kind::Virtual => flow.frequency(allocation_of(node).unwrap_or(node)),
            _ => flow.frequency(node),
        });
        let range = (frequencies.clone().fold(1.0, f64::max) / COLDEST).ln();
        let colour =
            |frequency: f64| self.palette.heat(((frequency / COLDEST).ln() / range) as f32);
        self.colours = graph.nodes().iter().map(Node::id).zip(frequencies.map(colour)).collect();
        let steps = (0..=HEAT_STEPS)
            .map(|step| COLDEST * (range * f64::from(step) / f64::from(HEAT_STEPS)).exp());
        self.legend = steps.map(|it| (times(it), colour(it))).collect();
    }

    fn by_scale<T: PartialEq>(
        &mut self,
        graph: &Graph,
        theme: Theme,
        scale: &Scale<T>,
        sort: fn(&Node) -> Option<T>,
    ) {
        let mut used = vec![false; scale.len()];
        for node in graph.nodes() {
            let place = sort(node).and_then(|it| scale.iter().position(|(known, ..)| *known == it));
            self.colours.insert(node.id(), theme.pick(place.map_or(PLAIN, |place| scale[place].2)));
            if let Some(place) = place {
                used[place] = true;
            }
        }
        let present = scale.iter().zip(used).filter(|&(_, used)| used);
        self.legend =
            present.map(|(&(_, name, tone), _)| (name.to_owned(), theme.pick(tone))).collect();
    }
}
