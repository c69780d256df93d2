//! Read elimination: a load of what an earlier load or store has shown is replaced by that value.
//!
//! The phase walks forward with a table of what memory is known to hold. A store forgets every
//! entry that it might overwrite, whichever object that entry is for, and a loop forgets on entry
//! whatever any of its rounds might. What a node overwrites is in `ir::traits`.
//!
//! - Two properties can only be the same word if they have the same name, and adding one can only
//!   affect objects of the shape that it starts from.
//! - Two members can only be the same word if they have the same slot and mutability. Their names
//!   say nothing, since one member may serve a whole family.
//! - A final member, a boxed float and a length are never forgotten.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use seaglass_heap::{Field, Member, Mutability};

use crate::Cfg;
use crate::ir::{BlockId, Comparison, Graph, Inputs, NodeId, Op, Writes};

/// Bounds the cost of copying and searching a table.
const MOST_ENTRIES: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Location {
    Shape(NodeId),
    Field(NodeId, Field),
    Member(NodeId, usize, Mutability),
    Float(NodeId),
    Elements(NodeId),
    Length(NodeId),
    Item(NodeId, NodeId),
}

impl Location {
    fn member(record: NodeId, member: &Member) -> Self {
        Self::Member(record, member.slot(), member.mutability())
    }

    fn can_change(&self) -> bool {
        !matches!(self, Self::Length(_) | Self::Float(_) | Self::Member(_, _, Mutability::Final))
    }
}

type Memory = FxHashMap<Location, NodeId>;

pub(crate) fn run(graph: &mut Graph) {
    let cfg = Cfg::new(graph);
    let mut at_end = SecondaryMap::<BlockId, Memory>::new();
    for &block in &cfg.order {
        let mut memory = match cfg.loop_at(block) {
            Some(entered) => {
                let mut memory = at_end[graph[block].predecessors[0]].clone();
                let steps = entered.blocks.iter().flat_map(|&block| graph[block].steps());
                steps.for_each(|node| forget_overwritten(graph, node, &mut memory));
                memory
            }
            None => merge(graph, block, &at_end),
        };
        for node in std::mem::take(&mut graph[block].body) {
            match known_value(graph, node, &mut memory) {
                Some(value) => {
                    graph.believe_result(block, node, value);
                    graph.replace(node, value);
                }
                None => graph[block].body.push(node),
            }
        }
        at_end[block] = memory;
    }
}

/// Keeps what every predecessor knows, with a phi where they differ.
fn merge(graph: &mut Graph, block: BlockId, at_end: &SecondaryMap<BlockId, Memory>) -> Memory {
    let entering: Vec<&Memory> =
        graph[block].predecessors.iter().map(|&from| &at_end[from]).collect();
    graph.position = graph[graph[block].begin].position;
    let locations = entering.first().into_iter().flat_map(|first| first.keys());
    let merged = locations.filter_map(|location| {
        let values = entering.iter().map(|memory| memory.get(location).copied());
        Some((location.clone(), graph.merge_values(block, &values.collect::<Option<Inputs>>()?)))
    });
    merged.collect()
}

/// Takes the table past a node, and returns its value if it is a load of what is known.
fn known_value(graph: &mut Graph, node: NodeId, memory: &mut Memory) -> Option<NodeId> {
    forget_overwritten(graph, node, memory);
    if memory.len() > MOST_ENTRIES {
        memory.clear();
    }
    let inputs = graph.inputs(node);
    let read = match graph[node].op.clone() {
        Op::LoadShape => Location::Shape(inputs[0]),
        Op::LoadField(field) => Location::Field(inputs[0], field),
        Op::LoadMember(member) => Location::member(inputs[0], &member),
        Op::UnboxFloat => Location::Float(inputs[0]),
        Op::LoadElements => Location::Elements(inputs[0]),
        Op::ArrayLength => Location::Length(inputs[0]),
        Op::LoadIndexed => Location::Item(inputs[0], inputs[1]),
        other => {
            learn(graph, node, other, memory);
            return None;
        }
    };
    Some(*memory.entry(read).or_insert(node)).filter(|&value| value != node)
}

/// Records what a node other than a load shows about memory.
fn learn(graph: &mut Graph, node: NodeId, op: Op, memory: &mut Memory) {
    let inputs = graph.inputs(node);
    match op {
        Op::StoreField(field) => drop(memory.insert(Location::Field(inputs[0], field), inputs[1])),
        Op::StoreMember(member) => {
            memory.insert(Location::member(inputs[0], &member), inputs[1]);
        }
        Op::StoreIndexed => drop(memory.insert(Location::Item(inputs[0], inputs[1]), inputs[2])),
        Op::AddField(shape) => {
            let added = shape.last_step().map(|(_, field)| field.clone());
            memory.extend(added.map(|field| (Location::Field(inputs[0], field), inputs[1])));
            memory.insert(Location::Shape(inputs[0]), graph.pure(Op::Shape(shape), &[]));
        }
        Op::NewInstance(shape) if shape.id().is_fixed() => {
            let members = shape.members().iter().map(|member| Location::member(node, member));
            memory.extend(members.zip(inputs));
        }
        Op::NewInstance(shape) => {
            for field in shape.fields() {
                memory.insert(Location::Field(node, field.clone()), inputs[field.slot]);
            }
            memory.insert(Location::Shape(node), graph.pure(Op::Shape(shape), &[]));
        }
        // Past a shape check, the shape that was loaded is a constant.
        Op::Guard { expected: true, .. }
            if graph[inputs[0]].op == Op::Compare(Comparison::Equal) =>
        {
            let loaded = graph.input(inputs[0], 0);
            let shape = graph.input(inputs[0], 1);
            if let Op::Shape(_) = graph[shape].op {
                memory
                    .values_mut()
                    .filter(|value| **value == loaded)
                    .for_each(|value| *value = shape);
            }
        }
        _ => {}
    }
}

fn forget_overwritten(graph: &Graph, node: NodeId, memory: &mut Memory) {
    match graph[node].op.writes() {
        Writes::Nothing => {}
        Writes::Field(name) => {
            memory.retain(
                |place, _| !matches!(place, Location::Field(_, known) if *known.name == *name),
            );
        }
        Writes::Member(member) => memory.retain(|place, _| {
            !matches!(*place, Location::Member(record, ..) if *place == Location::member(record, member))
        }),
        Writes::Item => memory.retain(|place, _| !matches!(place, Location::Item(..))),
        Writes::Shape(grown) => {
            let before = grown.last_step().map(|(before, _)| before);
            memory.retain(|place, &mut value| match (place, &graph[value].op) {
                (Location::Shape(_), Op::Shape(known)) => Some(known) != before,
                (place, _) => !matches!(place, Location::Shape(_)),
            });
        }
        Writes::Anything => memory.retain(|place, _| !place.can_change()),
    }
}
