//! Gives each edge of one of C2's graphs a port, by what its two ends are and by its number.

use seaglass_formats::{Graph, Node, NodeId, Properties, xml};

use super::port::{Classes, Links, Port};
use super::positions::Positions;
use super::sort::{Class, FIRST_VALUE, Sort, Sorter, category, ideal, is_region, is_top};
use super::{derived, schedule, spec};

/// The inputs of an allocation.
const CLASS: usize = FIRST_VALUE + 1;
const ARRAY_LENGTH: usize = FIRST_VALUE + 3;

pub(super) fn restate(graph: &Graph) -> Graph {
    let sorter = Sorter::new(graph);
    let sorts: Vec<Sort> = (0..graph.nodes().len()).map(|node| sorter.sort(node)).collect();
    let mut wiring = Wiring { graph, sorts: &sorts, links: vec![Links::default(); sorts.len()] };
    (0..sorts.len()).for_each(|node| wiring.connect(node));

    let (mut classes, mut positions) = (Classes::default(), Positions::default());
    let restated =
        graph.nodes().iter().zip(&sorts).zip(wiring.links).map(|((node, &sort), links)| {
            let mut properties: Properties = node.properties().clone();
            if let Some(position) = positions.of(node) {
                properties.insert(Node::POSITION_KEY, position);
            }
            let class = node.ids_at(xml::INPUTS).get(CLASS).filter(|_| sort == Sort::Allocate);
            if let Some(name) = class.and_then(|&id| spec::named_class(graph.node(id)?)) {
                properties.insert(derived::ALLOCATED, name);
            }
            let class = Class { sort, ideal: ideal(node), name: node.class().simple_name() };
            classes.node(node, &class, links, properties)
        });
    let restated = Graph::new(graph.title().clone(), restated.collect());
    schedule::completed(&restated, graph.blocks())
        .unwrap_or(restated)
        .with_properties(graph.properties().clone())
}

struct Wiring<'a> {
    graph: &'a Graph,
    sorts: &'a [Sort],
    links: Vec<Links>,
}

impl Wiring<'_> {
    fn control(&self, id: NodeId) -> Option<usize> {
        self.graph.index_of(id).filter(|&node| self.sorts[node].is_control())
    }

    fn connect(&mut self, index: usize) {
        let (node, sort) = (&self.graph.nodes()[index], self.sorts[index]);
        let (inputs, arguments) = (node.ids_at(xml::INPUTS), spec::argument_count(node));
        let is_region = is_region(node);
        if ideal(node) == "Phi" {
            self.connect_phi(index);
        }
        for (number, &from) in
            inputs.iter().enumerate().filter(|(_, id)| **id >= 0 && ideal(node) != "Phi")
        {
            let way_in =
                self.control(from).filter(|_| sort.is_control() && (number == 0) != is_region);
            match way_in {
                Some(_) if matches!(sort, Sort::Merge | Sort::Loop) => {
                    self.links[index].add(Port::Ends, from)
                }
                Some(before) if before != index => {
                    let port = self.way_out(before, node);
                    self.links[before].add(port, node.id());
                }
                _ => {
                    let port = self.port_of(index, number, from, arguments);
                    self.links[index].add(port, from);
                }
            }
        }
        node.ids_at(xml::MORE_INPUTS)
            .iter()
            .for_each(|&id| self.links[index].add(Port::Details, id));
        node.ids_at(xml::MISSING_USERS)
            .iter()
            .for_each(|&id| self.links[index].add(Port::Successors, id));
    }

    /// A phi gets a value, or a gap, for each way into its region that is alive.
    fn connect_phi(&mut self, index: usize) {
        let (graph, sort) = (self.graph, self.sorts[index]);
        let inputs = graph.nodes()[index].ids_at(xml::INPUTS);
        let region = inputs.first().and_then(|&id| graph.node(id));
        let ways_in = region.map_or(&[][..], |it| it.ids_at(xml::INPUTS));
        for number in 0..inputs.len().max(ways_in.len().min(inputs.len() + 1)) {
            let from = inputs.get(number).copied().unwrap_or(Node::NONE);
            let is_alive =
                number > 0 && ways_in.get(number).is_some_and(|&id| self.control(id).is_some());
            let is_value = from >= 0 && !graph.node(from).is_some_and(is_top);
            let port = match (sort, number) {
                (Sort::Phi, 0) => Port::Region,
                (Sort::Copy, 0) => Port::Control,
                (Sort::Phi, _) if is_alive && is_value => Port::Values,
                (Sort::Copy, _) if is_alive => Port::Value,
                _ => Port::Bookkeeping,
            };
            if sort == Sort::Phi && is_alive && !is_value {
                self.links[index].add(Port::Values, Node::NONE);
            }
            if from >= 0 {
                self.links[index].add(port, from);
            }
        }
    }

    fn way_out(&self, before: usize, next: &Node) -> Port {
        match (self.sorts[before], ideal(next)) {
            (Sort::Branch, "IfTrue") => Port::WhenTrue,
            (Sort::Branch, "IfFalse") => Port::WhenFalse,
            (Sort::Catch, _) if spec::part(next) != Some(0) => Port::Exception,
            (Sort::Switch, _) => Port::Successors,
            _ => Port::Next,
        }
    }

    /// `arguments` is how many of a call's values are not only there for deoptimisation.
    fn port_of(&self, index: usize, number: usize, from: NodeId, arguments: Option<usize>) -> Port {
        let (node, sort) = (&self.graph.nodes()[index], self.sorts[index]);
        let source = self.graph.index_of(from).map(|it| (&self.graph.nodes()[it], self.sorts[it]));
        let is_memory = source.is_some_and(|(it, _)| category(it) == "memory");
        let is_matched = ideal(node) != node.class().simple_name();
        let is_projection = ideal(node).ends_with("Proj");
        let count = node.ids_at(xml::INPUTS).len();
        match (sort, number) {
            (Sort::Bookkeeping | Sort::Parameter | Sort::Constant, _) => Port::Bookkeeping,
            (_, 0) if is_projection => Port::Value,
            _ if is_memory && sort != Sort::Copy => Port::Memory,
            _ if from == node.id() || source.is_some_and(|(_, it)| it == Sort::Bookkeeping) => {
                Port::Bookkeeping
            }
            (Sort::Merge | Sort::Loop | Sort::Begin | Sort::Start, _) => Port::Bookkeeping,
            (_, 0) => Port::Control,
            (Sort::Branch | Sort::Switch, 1) => Port::Condition,
            (Sort::Branch | Sort::Catch | Sort::Barrier, _) if ideal(node) != "ArrayCopy" => {
                Port::Details
            }
            (Sort::Return | Sort::Throw, FIRST_VALUE) => Port::Value,
            (Sort::Allocate, ARRAY_LENGTH) if ideal(node) == "AllocateArray" => Port::Value,
            (Sort::Allocate, ..ARRAY_LENGTH) => Port::Details,
            (Sort::Call, _) if arguments.is_none_or(|count| number < FIRST_VALUE + count) => {
                Port::Arguments
            }
            (Sort::Trap | Sort::Call | Sort::Allocate, _) => Port::State,
            (Sort::Fixed, _) if ideal(node) == "SafePoint" => Port::State,
            (Sort::Load | Sort::Store, 2) if !is_matched && count <= 4 => Port::Address,
            (Sort::Store, 3) if !is_matched && count == 4 => Port::Value,
            (Sort::Pi | Sort::Copy, 1) => Port::Value,
            (Sort::Pi | Sort::Copy, _) => Port::Details,
            (_, 1) if ideal(node) == "AddP" && !is_matched => Port::Base,
            (_, 1) if count == 2 => Port::Value,
            (_, 1) if count == 3 => Port::X,
            (_, 2) if count == 3 && !sort.is_control() => Port::Y,
            _ => Port::Operands,
        }
    }
}
