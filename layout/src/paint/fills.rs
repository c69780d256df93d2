//! The colour of each node, and the legend that explains it.

use std::str::FromStr;

use rustc_hash::FxHashMap;
use seaglass_analysis::flow::{Flow, Kind};
use seaglass_analysis::simplify::{UnknownName, times};
use seaglass_formats::{Graph, Node, NodeId};

use super::painter::FAINTNESS;
use super::palette::{AMBER, GREEN, GREY, PINK, PLAIN, PURPLE, SKY, Tone, VERMILION};
use super::{Colour, Palette, Theme};
use crate::NodeBox;
use crate::picture::content::SetRow;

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
}

impl Colouring {
    /// Every colouring, in the order of a menu.
    pub const ALL: &[Colouring] = &[
        Colouring::Auto,
        Colouring::Kind,
        Colouring::Frequency,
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
        }
    }
}

impl FromStr for Colouring {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::choose(name, Colouring::ALL, Colouring::name)
    }
}

/// Names in a legend, with their colours.
type Scale = [(&'static str, Tone)];

const CALL_STATES: &Scale = &[
    ("Inlined", GREEN),
    ("Expanded", AMBER),
    ("Cutoff", VERMILION),
    ("Indirect", SKY),
    ("BailedOut", PURPLE),
    ("Removed", GREY),
];
const AST_COSTS: &Scale = &[
    ("none", GREY),
    ("uninitialized", PINK),
    ("monomorphic", GREEN),
    ("polymorphic", AMBER),
    ("megamorphic", VERMILION),
];
const STAMPS: &Scale = &[
    ("void", GREY),
    ("integer", SKY),
    ("float", GREEN),
    ("object", AMBER),
    ("exact object", PINK),
    ("non-null object", VERMILION),
    ("exact non-null object", PURPLE),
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
        let has =
            |key| flow.is_tree() && graph.nodes().iter().any(|node| node.property(key).is_some());
        match colouring {
            Colouring::Auto if has("directCallTarget") => {
                fills.by_scale(graph, theme, CALL_STATES, call_state)
            }
            Colouring::Auto if has("cost") => fills.by_scale(graph, theme, AST_COSTS, ast_cost),
            Colouring::Auto | Colouring::Kind => fills.by_kind(graph, flow),
            Colouring::Frequency => fills.by_frequency(graph, flow),
            Colouring::Stamp => fills.by_scale(graph, theme, STAMPS, stamp),
            Colouring::CallState => fills.by_scale(graph, theme, CALL_STATES, call_state),
            Colouring::AstCost => fills.by_scale(graph, theme, AST_COSTS, ast_cost),
        }
        fills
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

    fn by_scale(
        &mut self,
        graph: &Graph,
        theme: Theme,
        scale: &Scale,
        name: fn(&Node) -> Option<&str>,
    ) {
        let mut used = vec![false; scale.len()];
        for node in graph.nodes() {
            let place = name(node)
                .and_then(|it| scale.iter().position(|(known, _)| known.eq_ignore_ascii_case(it)));
            self.colours.insert(node.id(), theme.pick(place.map_or(PLAIN, |place| scale[place].1)));
            if let Some(place) = place {
                used[place] = true;
            }
        }
        let present = scale.iter().zip(used).filter(|&(_, used)| used);
        self.legend =
            present.map(|(&(name, tone), _)| (name.to_owned(), theme.pick(tone))).collect();
    }
}

fn call_state(node: &Node) -> Option<&str> {
    node.properties().get_str("state").or_else(|| node.properties().get_str("call.state"))
}

fn ast_cost(node: &Node) -> Option<&str> {
    node.properties().get_str("cost")?.rsplit('.').next()
}

/// A stamp starts with a letter for its type, which `!` follows if non-null and `#` if exact.
fn stamp(node: &Node) -> Option<&str> {
    let head = node.properties().get_str("stamp")?.split(' ').next()?;
    Some(match head.as_bytes() {
        b"void" => "void",
        [b'i', b'0'..=b'9', ..] => "integer",
        [b'f', b'0'..=b'9', ..] => "float",
        [b'a' | b'n'] => "object",
        [b'a' | b'n', b'#'] => "exact object",
        [b'a' | b'n', b'!'] => "non-null object",
        [b'a' | b'n', b'!', b'#'] => "exact non-null object",
        _ => return None,
    })
}
