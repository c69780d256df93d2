//! The words on boxes, chips and edges.

use std::borrow::Cow;

use seaglass_formats::{EdgeKind, NodeId};

use super::draft::{Draft, Fate, Link};
use super::{Chip, Switch};
use crate::dialect::{Kind, Op, Remark, Role};
use crate::numbers::times;

/// Operators whose operands need no labels.
const COMMUTATIVE: [&str; 6] = ["+", "*", "&", "|", "^", "=="];

impl Draft<'_> {
    pub(super) fn title(&self, node: usize) -> String {
        if let Some(title) = self.guises.get(&node).and_then(|guise| guise.title.as_deref()) {
            return bounded(title);
        }
        let plain = self.view.is_on(Switch::Names).then(|| self.plain_title(node)).flatten();
        bounded(&plain.map_or_else(|| self.node(node).name(), Cow::Owned))
    }

    /// A chip has no room for IGV's name of a constant.
    pub(super) fn chip_text(&self, node: usize) -> String {
        self.plain_title(node).map_or_else(|| self.title(node), |title| bounded(&title))
    }

    fn plain_title(&self, node: usize) -> Option<String> {
        self.dialect.plain_title(self.node(node), self.flow.kind(node), self.flow.op(node))
    }

    /// Facts worth reading without opening the node.
    pub(super) fn remarks(&self, node: usize) -> Vec<Chip> {
        let remarks = self.dialect.remarks(self.node(node), self.flow.op(node)).into_iter();
        let text = |remark| match remark {
            Remark::Times(frequency) => times(frequency),
            Remark::Text(text) => bounded(&text),
        };
        remarks.map(text).map(Chip::remark).collect()
    }

    /// A short name for the place where a link enters its user.
    pub(super) fn operand_name(&self, link: &Link) -> String {
        let (port, index) = (link.edge.port, link.edge.index);
        match self.role(link) {
            _ if link.label.is_some() => link.label.clone().unwrap_or_default(),
            _ if !port.is_list() => bounded(port.name()),
            Role::Arguments => format!("arg{index}"),
            _ => self.phi_operand_name(link).unwrap_or_else(|| format!("[{index}]")),
        }
    }

    /// Says which way control came, if the phi takes this operand.
    fn phi_operand_name(&self, link: &Link) -> Option<String> {
        if self.flow.op(link.to) != Op::Phi || !self.view.is_on(Switch::Names) {
            return None;
        }
        let merge = self.linked(link.to, Role::Merge)?;
        let end = self.ids_at(merge, Role::Ends).get(link.edge.index);
        let block_of = |id: &NodeId| self.flow.block(self.graph.index_of(*id)?);
        let comes_back = |end: &NodeId| block_of(end) >= self.flow.block(merge);
        if self.flow.op(merge) == Op::LoopBegin
            || self.ids_at(merge, Role::Ends).iter().any(comes_back)
        {
            return Some(if end.is_none_or(comes_back) { "next" } else { "init" }.to_owned());
        }
        let blocks = self.flow.blocks();
        let last = &blocks[self.flow.block(self.graph.index_of(*end?)?)?];
        let is_shown = |node: &usize| self.fates[*node] == Fate::Shown;
        if let Some(node) = last.nodes.iter().copied().rfind(is_shown) {
            return Some(format!("from {}", self.node(node).id()));
        }
        // Nothing of this way shows, so it is named after the branch that leads to it.
        let branch = self.node(Some(blocks[*last.predecessors.first()?].last()).filter(is_shown)?);
        let begin = Some(self.node(last.first()).id());
        let side = [(Role::WhenTrue, " T"), (Role::WhenFalse, " F")]
            .into_iter()
            .find_map(|(role, side)| (self.dialect.linked(branch, role) == begin).then_some(side));
        Some(format!("from {}{}", branch.id(), side.unwrap_or_default()))
    }

    /// The label of a data link, if its user's operands could be mistaken for each other.
    pub(super) fn data_label(&self, link: &Link, user_title: &str, operands: usize) -> String {
        let ambiguous = link.kind == EdgeKind::Value
            && operands > 1
            && self.flow.kind(link.to) != Kind::State
            && !COMMUTATIVE.contains(&user_title);
        if ambiguous || link.label.is_some() { self.operand_name(link) } else { String::new() }
    }

    /// The label of a control link: which way of a branch it is, or which child of an AST node.
    pub(super) fn control_label(&self, link: &Link) -> String {
        let source = self.graph.node(link.edge.from);
        let probability = source.and_then(|source| self.dialect.true_probability(source));
        let with_odds = |way: &str, odds: fn(f64) -> f64| match probability {
            Some(probability) if probability != 0.5 => {
                format!("{way} {}", percent(odds(probability)))
            }
            _ => way.to_owned(),
        };
        match self.role(link) {
            _ if link.edge.kind() != EdgeKind::Successor => String::new(),
            Role::Next | Role::Children => String::new(),
            Role::WhenTrue => with_odds("T", |probability| probability),
            Role::WhenFalse => with_odds("F", |probability| 1.0 - probability),
            Role::Exception => "exception".to_owned(),
            Role::Overflow => "overflow".to_owned(),
            Role::Cases if !self.flow.is_tree() => format!("[{}]", link.edge.index),
            _ => bounded(&link.edge.label()),
        }
    }
}

/// The start of a text, and more than any box shows. A dump names a long string once, so keeping
/// all of it for every node that refers to it could take a thousand times the file's size.
pub(super) fn bounded(text: &str) -> String {
    const MOST_BYTES: usize = 1024;
    text[..text.floor_char_boundary(MOST_BYTES)].to_owned()
}

fn percent(probability: f64) -> String {
    match probability * 100.0 {
        share if share > 0.0 && share < 1.0 => "<1%".to_owned(),
        share if share > 99.0 && share < 100.0 => ">99%".to_owned(),
        share => format!("{share:.0}%"),
    }
}
