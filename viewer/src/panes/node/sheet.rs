//! The properties and edges of a node, or the properties of the graph when no node is selected.

use egui::Ui;
use seaglass_analysis::glossary;
use seaglass_formats::{Edge, Length, Node, NodeId, Properties, Value};

use crate::jobs::Shared;
use crate::panes::node_row::node_row;
use crate::state::{Action, Aim, Scene, Selection, Subject, Workspace};
use crate::{theme, widgets};

/// A tooltip shows this much of a value. A click copies all of it.
const MOST_TOOLTIP_BYTES: usize = 1_500;

enum Entry {
    Section(&'static str),
    Change(String),
    Property { key: String, value: Value, text: String },
    Link { other: NodeId, port: String },
}

pub(super) struct Sheet {
    subject: Shared<Subject>,
    node: Option<NodeId>,
    entries: Vec<Entry>,
}

impl Sheet {
    pub(super) fn new(subject: &Shared<Subject>, node: Option<NodeId>) -> Self {
        let mut sheet = Self { subject: subject.clone(), node, entries: Vec::new() };
        match node.and_then(|id| subject.graph().node(id)) {
            Some(node) => sheet.add_node(subject, node),
            None => {
                let graph = &subject.place.graph;
                sheet.add("Properties", properties(subject.own_analysis().graph().properties()));
                for group in graph.dump().groups_of(graph.index()).into_iter().rev() {
                    let name = property("name", &Value::from(group.name().to_string()));
                    let name = Some(name).filter(|_| group.properties.get("name").is_none());
                    sheet.add("Group", name.into_iter().chain(properties(&group.properties)));
                }
                sheet.add("Dump", properties(graph.dump().properties()));
            }
        }
        sheet
    }

    fn add_node(&mut self, subject: &Subject, node: &Node) {
        let (graph, id) = (subject.graph(), node.id());
        if let Some(comparison) = &subject.comparison {
            let changes = comparison.diff.changes_of(id);
            self.add("Changes", changes.iter().map(|change| Entry::Change(change.to_string())));
        }
        let link = |other, edge: Edge| Entry::Link { other, port: edge.label().into_owned() };
        let class = property("class", &Value::NodeClass(node.class().clone()));
        let subgraphs = node.properties().iter().filter(|(_, value)| value.as_graph().is_some());
        self.add("Subgraphs", subgraphs.map(|(key, value)| property(key, value)));
        self.add("Properties", std::iter::once(class).chain(properties(node.properties())));
        self.add("Inputs", node.inputs().map(|edge| link(edge.from, edge)));
        self.add("Users", graph.users(id).map(|edge| link(edge.to, edge)));
        self.add("Predecessor", graph.predecessors(id).map(|edge| link(edge.from, edge)));
        self.add("Successors", node.successors().map(|edge| link(edge.to, edge)));
    }

    fn add(&mut self, section: &'static str, entries: impl Iterator<Item = Entry>) {
        let mut entries = entries.peekable();
        self.entries.extend(entries.peek().map(|_| Entry::Section(section)));
        self.entries.extend(entries);
    }

    pub(super) fn is_of(&self, subject: &Shared<Subject>, node: Option<NodeId>) -> bool {
        self.subject == *subject && self.node == node
    }

    pub(super) fn ui(&self, ui: &mut Ui, workspace: &mut Workspace, scene: &Scene) {
        widgets::List::new("sheet", self.entries.len()).show(ui, |ui, index| {
            match &self.entries[index] {
                Entry::Section(name) => widgets::section(ui, name),
                Entry::Change(text) => {
                    let (response, mut line) = widgets::row(ui, text, false);
                    line.left(text, theme::SMALL_CODE, theme::colours(ui).warning);
                    response.on_hover_text(widgets::one_line(text));
                }
                Entry::Link { other, port } => {
                    if node_row(ui, scene, *other, port, false).clicked() {
                        workspace.ask(Action::Select(Selection::one(*other), Aim::IntoView));
                    }
                }
                Entry::Property { key, value, text } => {
                    if !property_ui(ui, self.subject.graph().nodes().first(), key, value, text)
                        .clicked()
                    {
                        return;
                    }
                    match self.node.filter(|_| value.as_graph().is_some()) {
                        Some(id) => workspace
                            .ask(Action::ShowInNewTab(self.subject.place.subgraph(id, key))),
                        None => {
                            ui.ctx().copy_text(value.to_string());
                            workspace.news = format!("Copied the value of {key}");
                        }
                    }
                }
            }
        });
    }
}

/// Leaves out the stack and subgraphs, which have places of their own.
fn properties(properties: &Properties) -> impl Iterator<Item = Entry> {
    let listed = properties
        .iter()
        .filter(|(key, value)| *key != Node::POSITION_KEY || value.as_position().is_none());
    listed.filter(|(_, value)| value.as_graph().is_none()).map(|(key, value)| property(key, value))
}

fn property(key: &str, value: &Value) -> Entry {
    let text = match value {
        Value::Graph(graph) => format!("Open {} ›", widgets::counted(graph.nodes().len(), "node")),
        Value::NodeClass(class) => class.simple_name().to_owned(),
        // In a narrow column, a package or an enum's type would leave no room for the name.
        other => widgets::one_line(&other.text_at(Length::Short)),
    };
    Entry::Property { key: key.to_owned(), value: value.clone(), text }
}

/// `any_node` of the graph tells which compiler made it.
fn property_ui(
    ui: &mut Ui,
    any_node: Option<&Node>,
    key: &str,
    value: &Value,
    text: &str,
) -> egui::Response {
    let colours = theme::colours(ui);
    let (response, mut line) = widgets::row(ui, &format!("{key} = {text}"), false);
    let key_width = (line.room().width() * 0.42).min(170.0);
    line.left_column(key_width).left(key, theme::SMALL, colours.weak);
    let ink = match value {
        Value::Graph(_) => colours.accent,
        Value::Null => colours.faint,
        _ if value.as_f64().is_some() || value.as_bool().is_some() => colours.number,
        _ => colours.text,
    };
    line.left(text, theme::SMALL_CODE, ink);
    response.on_hover_ui(|ui| {
        ui.strong(widgets::one_line(key));
        any_node
            .and_then(|node| glossary::explain_property_of(node, key))
            .map(|meaning| ui.label(meaning));
        let whole = value.text();
        ui.monospace(&whole[..whole.floor_char_boundary(MOST_TOOLTIP_BYTES)]);
        glossary::explain_value(key, value).map(|meaning| ui.label(meaning));
        if value.as_graph().is_none() {
            ui.weak("Click to copy.");
        }
    })
}
