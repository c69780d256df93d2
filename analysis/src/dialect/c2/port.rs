//! The ports that a restated node may have.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{EdgeKind, Node, NodeClass, NodeId, Properties};

use super::sort::{Class, Sort, category};
use crate::dialect::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Port {
    Ends,
    Region,
    Control,
    Memory,
    Condition,
    Base,
    Address,
    Value,
    X,
    Y,
    Values,
    Operands,
    Arguments,
    Details,
    State,
    Bookkeeping,
    Next,
    WhenTrue,
    WhenFalse,
    Exception,
    Successors,
}

const ONE: bool = false;
const LIST: bool = true;

const PORTS: [(&str, Port, EdgeKind, bool, Role); 21] = [
    ("ends", Port::Ends, EdgeKind::Association, LIST, Role::Ends),
    ("region", Port::Region, EdgeKind::Association, ONE, Role::Merge),
    ("control", Port::Control, EdgeKind::Anchor, ONE, Role::Other),
    ("memory", Port::Memory, EdgeKind::Memory, LIST, Role::Other),
    ("condition", Port::Condition, EdgeKind::Condition, ONE, Role::Condition),
    ("base", Port::Base, EdgeKind::Anchor, ONE, Role::Other),
    ("address", Port::Address, EdgeKind::Value, ONE, Role::Object),
    ("value", Port::Value, EdgeKind::Value, ONE, Role::Value),
    ("x", Port::X, EdgeKind::Value, ONE, Role::Other),
    ("y", Port::Y, EdgeKind::Value, ONE, Role::Other),
    ("values", Port::Values, EdgeKind::Value, LIST, Role::Values),
    ("operands", Port::Operands, EdgeKind::Value, LIST, Role::Other),
    ("arguments", Port::Arguments, EdgeKind::Value, LIST, Role::Arguments),
    ("details", Port::Details, EdgeKind::Extension, LIST, Role::Other),
    ("state", Port::State, EdgeKind::State, LIST, Role::Bookkeeping),
    ("bookkeeping", Port::Bookkeeping, EdgeKind::Other, LIST, Role::Bookkeeping),
    ("next", Port::Next, EdgeKind::Successor, ONE, Role::Next),
    ("trueSuccessor", Port::WhenTrue, EdgeKind::Successor, ONE, Role::WhenTrue),
    ("falseSuccessor", Port::WhenFalse, EdgeKind::Successor, ONE, Role::WhenFalse),
    ("exceptionEdge", Port::Exception, EdgeKind::Successor, ONE, Role::Exception),
    ("successors", Port::Successors, EdgeKind::Successor, LIST, Role::Cases),
];

impl Port {
    pub(super) fn ids(self, node: &Node) -> &[NodeId] {
        node.ids_at(PORTS[self as usize].0)
    }

    pub(super) fn linked(self, node: &Node) -> Option<NodeId> {
        node.linked(PORTS[self as usize].0)
    }
}

pub(super) fn role_of(name: &str) -> Role {
    PORTS.iter().find(|port| port.0 == name).map_or(Role::Other, |port| port.4)
}

/// The edges that one node holds.
#[derive(Clone, Default)]
pub(super) struct Links(Vec<(Port, NodeId)>);

impl Links {
    /// A second edge for a port of one goes to a list, so that none is lost.
    pub(super) fn add(&mut self, port: Port, id: NodeId) {
        let (_, _, kind, is_list, _) = PORTS[port as usize];
        let port = match kind {
            _ if is_list || self.0.iter().all(|&(taken, _)| taken != port) => port,
            EdgeKind::Successor => Port::Successors,
            _ => Port::Details,
        };
        self.0.push((port, id));
    }
}

/// Makes restated nodes. A class has only the ports that its nodes use.
#[derive(Default)]
pub(super) struct Classes(FxHashMap<(String, String, Vec<Port>, bool), Arc<NodeClass>>);

impl Classes {
    pub(super) fn node(
        &mut self,
        read: &Node,
        class: &Class<'_>,
        Links(mut links): Links,
        properties: Properties,
    ) -> Node {
        links.sort_by_key(|&(port, _)| port);
        let by_port = || links.chunk_by(|one, next| one.0 == next.0);
        let (template, ports) =
            (read.class().template().to_owned(), by_port().map(|it| it[0].0).collect());
        let is_of_memory = class.sort == Sort::Phi && category(read) == "memory";
        let shared = self.0.entry((class.full_name(), template, ports, is_of_memory));
        let shared = shared.or_insert_with_key(|(name, template, ports, _)| {
            let add = |class: NodeClass, &port: &Port| match PORTS[port as usize] {
                (name, _, EdgeKind::Successor, ONE, _) => class.with_successor(name),
                (name, _, EdgeKind::Successor, LIST, _) => class.with_successor_list(name),
                (name, Port::Values, ..) if is_of_memory => {
                    class.with_input_list(name, EdgeKind::Memory)
                }
                (name, _, kind, ONE, _) => class.with_input(name, kind),
                (name, _, kind, LIST, _) => class.with_input_list(name, kind),
            };
            ports.iter().fold(NodeClass::new(&**name, &**template), add).shared()
        });
        let connect = |node: Node, run: &[(Port, NodeId)]| {
            node.with_edges(PORTS[run[0].0 as usize].0, run.iter().map(|&(_, id)| id))
        };
        by_port().fold(Node::new(read.id(), shared).with_properties(properties), connect)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_ports() {
        assert!(PORTS.iter().enumerate().all(|(place, (_, port, ..))| *port as usize == place));
    }
}
