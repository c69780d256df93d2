//! Measures a scene, hands it to the layout, and puts the answer together as a picture.

use rustc_hash::FxHashMap;
use seaglass_analysis::flow::{Flow, Kind, Lists};
use seaglass_analysis::simplify::{Counts, Scene, SceneEdge, SceneNode, Tie, View};
use seaglass_formats::{EdgeKind, Graph, Progress};

use super::content::Content;
use super::index::Index;
use super::overview::Overview;
use super::{Edge, EdgeClass, NodeBox, Picture, Region, Stub};
use crate::arrange::{self, Arrangement, Control, Item, Link, Nest, Role, Sketch, StubSubject};
use crate::geometry::{Point, Rect};
use crate::text::{self, SMALL, TAG_HEIGHT};

const LABEL_COLUMNS: usize = 20;
/// How much of a name a stub gives, and how many ids.
const STUB_COLUMNS: usize = 12;
const STUB_IDS: usize = 2;
/// A path is cold if it runs less often than this for each entry into the graph.
const COLD: f64 = 0.005;
/// Loops nested deeper than this are drawn as part of the loop round them.
const DEEPEST_REGION: usize = 63;

/// A picture that lacks only its coordinates.
pub(super) struct Plan {
    pub sketch: Sketch,
    scene: Scene,
    contents: Vec<Content>,
    classes: Vec<EdgeClass>,
    is_tree: bool,
}

impl Plan {
    pub(super) fn new(graph: &Graph, flow: &Flow, view: &View) -> Plan {
        let mut scene = Scene::new(graph, flow, view);
        let set_text = |node: &mut SceneNode| {
            let chips = std::mem::take(&mut node.chips);
            let rows = std::mem::take(&mut node.rows);
            Content::new(node.id, std::mem::take(&mut node.title), chips, rows)
        };
        let contents: Vec<Content> = scene.nodes.iter_mut().map(set_text).collect();
        for edge in &mut scene.edges {
            edge.label = text::fitted(std::mem::take(&mut edge.label), LABEL_COLUMNS);
        }

        let (nests, nest_of_loop) = nests(graph, flow, &scene);
        let items = scene.nodes.iter().zip(&contents).map(|(node, content)| Item {
            width: content.width,
            height: content.height,
            role: role(flow, node),
            nest: node.block.and_then(|block| nest_of_loop[flow.blocks()[block].innermost_loop?]),
        });
        let mut sketch = Sketch { items: items.collect(), links: Vec::new(), nests };
        let classify = |edge: &SceneEdge| edge_class(edge, &scene, &sketch, flow.is_tree());
        let classes: Vec<EdgeClass> = scene.edges.iter().map(classify).collect();
        sketch.links.extend(scene.edges.iter().zip(&classes).map(|(edge, &class)| Link {
            from: edge.from,
            to: edge.to,
            control: class.is_control(),
            family: class as u8,
            label_width: SMALL.width(&edge.label),
        }));
        Plan { sketch, scene, contents, classes, is_tree: flow.is_tree() }
    }

    pub(super) fn arrange(&self, progress: &Progress) -> Option<Arrangement> {
        let as_tree = self.is_tree.then(|| arrange::tree(&self.sketch)).flatten();
        as_tree.or_else(|| {
            arrange::layered(&self.sketch, &|subject| self.stub_text(&subject), progress)
        })
    }

    fn stub_text(&self, subject: &StubSubject) -> String {
        let mut words = String::new();
        let has_label = |&link: &usize| subject.roomy && !self.scene.edges[link].label.is_empty();
        if let Some(link) = subject.labelled.filter(has_label) {
            words = format!("{} ", self.scene.edges[link].label);
        }
        words.push(if subject.points_up { '↑' } else { '↓' });
        for (turn, &other) in subject.others.iter().take(STUB_IDS).enumerate() {
            let content = &self.contents[other];
            words += if turn == 0 { "" } else { "," };
            words += if content.id.is_empty() { &content.title } else { &content.id };
        }
        match subject.others {
            [only] if subject.roomy && !self.contents[*only].id.is_empty() => {
                let name = self.contents[*only].title.split(['#', '(', ',']).next().unwrap_or("");
                format!("{words} {}", text::fitted(name.to_owned(), STUB_COLUMNS))
            }
            others if others.len() > STUB_IDS => format!("{words} +{}", others.len() - STUB_IDS),
            _ => words,
        }
    }

    pub(super) fn into_picture(self, arrangement: Arrangement) -> Picture {
        let Arrangement { boxes, routes, stubs, regions } = arrangement;
        let Scene { nodes, edges, boxes: box_of, counts, .. } = self.scene;
        let regions = regions.into_iter().zip(&self.sketch.nests).map(|(rect, nest)| Region {
            rect,
            header: nodes[nest.header].id,
            depth: nest.depth,
        });
        let regions: Vec<Region> = regions.collect();
        let nodes =
            nodes.into_iter().zip(self.contents).zip(boxes).map(|((node, content), rect)| {
                let SceneNode { id, kind, faint, fold, tie, .. } = node;
                let floats = !self.is_tree && !matches!(tie, Tie::Control(_));
                NodeBox { id, rect, kind, faint, fold, floats, content }
            });
        let nodes: Vec<NodeBox> = nodes.collect();
        let edges = edges.into_iter().zip(self.classes).zip(routes).map(|((edge, kind), route)| {
            let SceneEdge { from, to, name, label, .. } = edge;
            let label_at = route.label_at.filter(|_| !label.is_empty());
            Edge { from, to, kind, name, paths: route.paths, label, label_at }
        });
        let edges: Vec<Edge> = edges.collect();
        let stubs = stubs.into_iter();
        let stubs: Vec<Stub> = stubs
            .map(|it| Stub { rect: it.rect, text: it.text, node: it.item, edges: it.links })
            .collect();
        Picture { boxes: box_of, counts, ..Picture::indexed(nodes, edges, stubs, regions) }
    }
}

impl Picture {
    /// Builds what finding and painting things quickly takes.
    fn indexed(
        nodes: Vec<NodeBox>,
        edges: Vec<Edge>,
        stubs: Vec<Stub>,
        regions: Vec<Region>,
    ) -> Picture {
        let node_index = Index::new(nodes.iter().map(|node| node.rect).collect());
        let edge_extents: Vec<Rect> = edges.iter().map(drawn_extent).collect();
        let overview = Overview::new(&nodes, &edges, &edge_extents);
        let edge_index = Index::new(edge_extents);
        let stub_index = Index::new(stubs.iter().map(|stub| stub.rect).collect());
        let extents =
            [&node_index, &edge_index, &stub_index].map(Index::bounds).into_iter().flatten();
        let ends = edges.iter().enumerate().flat_map(|(index, edge)| {
            [(edge.from, index), (edge.to, index)]
                .into_iter()
                .skip(usize::from(edge.from == edge.to))
        });
        let rows =
            nodes.iter().flat_map(|node| node.content.rows.iter().map(|row| row.id).zip(0..));
        Picture {
            bounds: Rect::round(extents.chain(regions.iter().map(|region| region.rect))),
            edges_by_box: Lists::new(nodes.len(), ends),
            rows: rows.collect(),
            boxes: FxHashMap::default(),
            counts: Counts::default(),
            nodes,
            edges,
            stubs,
            regions,
            node_index,
            edge_index,
            stub_index,
            overview,
        }
    }
}

/// The room that an edge takes with its label. Stubs are found through their tags instead.
fn drawn_extent(edge: &Edge) -> Rect {
    let label = edge.label_at.map(|at| {
        let size = Rect::from_whole(0, -TAG_HEIGHT / 2, SMALL.width(&edge.label), TAG_HEIGHT);
        size.moved(at)
    });
    Rect::round(edge.paths[0].iter().map(|&point: &Point| Rect::at(point)).chain(label))
}

fn role(flow: &Flow, node: &SceneNode) -> Role {
    match (node.tie, node.kind) {
        (Tie::Control(position), _) => {
            let block = node.block.map(|block| &flow.blocks()[block]);
            Role::Control(Control {
                position,
                frequency: block.map_or(1.0, |block| block.frequency),
                aside: block.is_some_and(|block| block.aside),
            })
        }
        (Tie::Pinned(owner), _) => Role::Pinned(owner),
        (Tie::Floating, Kind::State | Kind::Virtual | Kind::Input) => Role::Note,
        (Tie::Floating, _) => Role::Value,
    }
}

/// The loops whose header shows, and for each of the flow's loops the nearest such loop.
fn nests(graph: &Graph, flow: &Flow, scene: &Scene) -> (Vec<Nest>, Vec<Option<usize>>) {
    let mut nests: Vec<Nest> = Vec::new();
    let mut nest_of_loop: Vec<Option<usize>> = Vec::with_capacity(flow.loops().len());
    for found in flow.loops() {
        let parent = found.parent.and_then(|parent| nest_of_loop[parent]);
        let depth = parent.map_or(1, |parent| nests[parent].depth + 1);
        let id = graph.nodes()[flow.blocks()[found.header].first()].id();
        let header = scene.boxes.get(&id).copied().filter(|&header| {
            let node = &scene.nodes[header];
            let is_header = node.block == Some(found.header) && matches!(node.tie, Tie::Control(_));
            is_header && node.fold.is_none() && depth <= DEEPEST_REGION
        });
        nests.extend(header.map(|header| Nest { header, parent, depth }));
        nest_of_loop.push(header.map(|_| nests.len() - 1).or(parent));
    }
    (nests, nest_of_loop)
}

fn edge_class(edge: &SceneEdge, scene: &Scene, sketch: &Sketch, is_tree: bool) -> EdgeClass {
    match (edge.kind, sketch.items[edge.from].role, sketch.items[edge.to].role) {
        (EdgeKind::Successor, Role::Control(_), Role::Control(_)) if is_tree => EdgeClass::Child,
        (EdgeKind::Successor, Role::Control(from), Role::Control(to)) => control_class(from, to),
        _ if scene.nodes[edge.to].kind == Kind::State => EdgeClass::State,
        (EdgeKind::State, ..) => EdgeClass::State,
        (EdgeKind::Condition, ..) => EdgeClass::Condition,
        (EdgeKind::Memory, ..) => EdgeClass::Memory,
        (EdgeKind::Guard | EdgeKind::Anchor, ..) => EdgeClass::Dependence,
        (EdgeKind::Association, Role::Control(_), _) => EdgeClass::Dependence,
        _ => EdgeClass::Value,
    }
}

fn control_class(from: Control, to: Control) -> EdgeClass {
    if to.position <= from.position {
        EdgeClass::Back
    } else if from.aside || to.aside {
        EdgeClass::Aside
    } else if from.frequency.min(to.frequency) < COLD {
        EdgeClass::Cold
    } else {
        EdgeClass::Control
    }
}
