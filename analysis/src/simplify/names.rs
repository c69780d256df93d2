//! The words on boxes, chips and edges.

use std::borrow::Cow;

use seaglass_formats::{EdgeKind, Length, Node, Value};

use super::draft::{Draft, Fate, Link};
use super::{Chip, Switch};
use crate::flow::{Kind, Op, true_probability};

/// Operators whose operands need no labels.
const COMMUTATIVE: [&str; 6] = ["+", "*", "&", "|", "^", "=="];
/// Properties that tell one AST node from others of its class.
const AST_DETAILS: [&str; 4] = ["value", "functionName", "name", "callTarget"];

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

    fn plain_title(&self, index: usize) -> Option<String> {
        let node = self.node(index);
        let short = |key| Some(node.property(key)?.text_at(Length::Short));
        let class = node.class().short_name();
        Some(match (self.flow.kind(index), self.flow.op(index)) {
            (_, Op::Start) => class.trim_end_matches("Node").to_owned(),
            (_, Op::Constant) => match constant(node)? {
                quoted if quoted.starts_with('"') => format!("C({quoted})"),
                value => format!("C({})", without_packages(&value)),
            },
            (_, Op::Phi | Op::Proxy) => class.trim_start_matches("Value").to_owned(),
            (Kind::Guard, _) => {
                let not = if node.property("negated")?.as_bool()? { " not" } else { "" };
                format!("Guard{not}, else {}", short("reason")?)
            }
            (Kind::Box, _) => "Box".to_owned(),
            _ if class == "InstanceOf" => {
                let stamp = short("checkedStamp")?;
                format!("InstanceOf {}", without_packages(stamp.rsplit(' ').next()?))
            }
            _ => return None,
        })
    }

    /// Facts worth reading without opening the node.
    pub(super) fn remarks(&self, index: usize) -> Vec<Chip> {
        let node = self.node(index);
        let number = |key| node.property(key)?.as_f64().filter(|number| number.is_finite());
        let mut remarks: Vec<String> = Vec::new();
        if self.flow.op(index) == Op::LoopBegin {
            let iterations = number("localLoopFrequency").or_else(|| number("loopFrequency"));
            remarks.extend(iterations.map(times));
        } else if self.flow.is_tree() && node.property("directCallTarget").is_some() {
            remarks.extend(node.property("state").map(|state| state.text_at(Length::Short).into()));
            remarks.extend(number("Frequency").map(times));
            let size = number("IR Nodes").filter(|&size| size > 0.0);
            remarks.extend(size.map(|size| format!("{size} nodes")));
        } else if node.class().template() == "{p#label}" {
            let mut values = AST_DETAILS.iter().filter_map(|key| node.property(key));
            let detail = values.find(|value| **value != Value::Null);
            remarks.extend(detail.map(|value| value.text_at(Length::Short).into_owned()));
        }
        remarks.iter().map(|remark| Chip::remark(bounded(remark))).collect()
    }

    /// A short name for the place where a link enters its user.
    pub(super) fn operand_name(&self, link: &Link) -> String {
        let (port, index) = (link.edge.port, link.edge.index);
        match port.name() {
            _ if link.label.is_some() => link.label.clone().unwrap_or_default(),
            name if !port.is_list() => bounded(name),
            "arguments" => format!("arg{index}"),
            _ => self.phi_operand_name(link).unwrap_or_else(|| format!("[{index}]")),
        }
    }

    /// Says which way control came, if the phi takes this operand.
    fn phi_operand_name(&self, link: &Link) -> Option<String> {
        if self.flow.op(link.to) != Op::Phi || !self.view.is_on(Switch::Names) {
            return None;
        }
        let merge = self.linked(link.to, "merge")?;
        let end = self.node(merge).ids_at("ends").get(link.edge.index);
        if self.flow.op(merge) == Op::LoopBegin {
            return Some(if end.is_some() { "init" } else { "next" }.to_owned());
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
        let side = [("trueSuccessor", " T"), ("falseSuccessor", " F")]
            .into_iter()
            .find_map(|(port, side)| (branch.linked(port) == begin).then_some(side));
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
        let with_odds = |way: &str, odds: fn(f64) -> f64| match source.and_then(true_probability) {
            Some(probability) if probability != 0.5 => {
                format!("{way} {}", percent(odds(probability)))
            }
            _ => way.to_owned(),
        };
        match link.edge.port.name() {
            _ if link.edge.kind() != EdgeKind::Successor => String::new(),
            "next" | "children" => String::new(),
            "trueSuccessor" => with_odds("T", |probability| probability),
            "falseSuccessor" => with_odds("F", |probability| 1.0 - probability),
            "exceptionEdge" => "exception".to_owned(),
            "overflowSuccessor" => "overflow".to_owned(),
            "successors" if !self.flow.is_tree() => format!("[{}]", link.edge.index),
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

/// A constant's value as text.
pub(super) fn constant(node: &Node) -> Option<String> {
    // A long `rawvalue` is cut short, and `toString` then has all of it.
    let text = node.property("toString").or_else(|| node.property("rawvalue"))?.text();
    let wrappers = [("Object[", "]"), ("Instance<", ">"), ("instance:", "")];
    let bare = wrappers.iter().fold(&*text, |text, (open, close)| {
        text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).unwrap_or(text)
    });
    Some(bare.to_owned())
}

/// Shortens every `some.package.Class` in the text to `Class`.
pub(super) fn without_packages(text: &str) -> String {
    let in_name = |letter: char| letter.is_alphanumeric() || "._$".contains(letter);
    let mut short = String::with_capacity(text.len());
    for word in text.split_inclusive(|letter| !in_name(letter)) {
        let mut rest = word;
        while let Some((package, after)) = rest.split_once('.')
            && package.starts_with(|letter: char| letter.is_ascii_lowercase())
        {
            rest = after;
        }
        short.push_str(if rest.starts_with(char::is_uppercase) { rest } else { word });
    }
    short
}

/// A frequency, as `×12`.
pub fn times(frequency: f64) -> String {
    match frequency {
        0.0 => "×0".to_owned(),
        ..0.01 | 1e6.. => format!("×{frequency:.0e}"),
        10.0.. => format!("×{frequency:.0}"),
        _ => format!("×{}", (frequency * 100.0).round() / 100.0),
    }
}

fn percent(probability: f64) -> String {
    match probability * 100.0 {
        share if share > 0.0 && share < 1.0 => "<1%".to_owned(),
        share if share > 99.0 && share < 100.0 => ">99%".to_owned(),
        share => format!("{share:.0}%"),
    }
}
