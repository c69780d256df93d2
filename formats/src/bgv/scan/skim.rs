//! Passes over graphs and values without building them: it checks their grammar, counts, and
//! notes where pool slots are defined. This is the hot loop of opening a file.

use super::ids::IdSet;
use super::pool::Pool;
use crate::bgv::definitions::Content;
use crate::bgv::fault::{Parsed, malformed, nested_too_deeply, unknown_tag};
use crate::bgv::input::Input;
use crate::bgv::wire::{pool, value};
use crate::{NodeId, Version, WarningKind, limits};

/// How much a graph holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub(super) nodes: usize,
    pub(super) edges: usize,
    pub(super) blocks: usize,
}

/// Something that is wrong but does not stop the reading.
pub(super) struct Oddity {
    pub(super) kind: WarningKind,
    pub(super) offset: u64,
    pub(super) node: Option<NodeId>,
    pub(super) message: String,
}

impl Oddity {
    pub(super) fn at(offset: u64, kind: WarningKind, message: String) -> Self {
        Self { kind, offset, node: None, message }
    }
}

pub(super) struct Skimmer {
    pub(super) input: Input,
    pub(super) version: Version,
    pub(super) pool: Pool,
    /// The node in hand.
    pub(super) node: Option<NodeId>,
    /// The start of the node in hand, or of whatever else is the last thing known to be sound.
    pub(super) sound_to: u64,
    /// The first of the worst oddities of the record in hand. More would mostly be echoes of it.
    pub(super) oddity: Option<Oddity>,
    /// Kept from graph to graph for its memory.
    spare_ids: IdSet,
}

impl Skimmer {
    pub(super) fn new(input: Input, version: Version, pool: Pool) -> Self {
        let spare_ids = IdSet::default();
        Self { input, version, pool, node: None, sound_to: 0, oddity: None, spare_ids }
    }

    #[cold]
    pub(super) fn note(&mut self, kind: WarningKind, message: std::fmt::Arguments<'_>) {
        let (offset, node) = (self.input.offset(), self.node);
        if self
            .oddity
            .as_ref()
            .is_none_or(|first| first.kind == WarningKind::Irregular && kind != first.kind)
        {
            self.oddity = Some(Oddity { kind, offset, node, message: message.to_string() });
        }
    }

    pub(super) fn title(&mut self) -> Parsed<()> {
        if !self.version.has_formatted_titles() {
            return self.objects(1, 0);
        }
        self.input.i32()?;
        self.string()?;
        let count = self.input.count("title arguments")?;
        if self.version.has_tagged_arguments() {
            (0..count).try_for_each(|_| self.value(0))
        } else {
            self.objects(count, 0)
        }
    }

    pub(super) fn group(&mut self) -> Parsed<()> {
        // Two names and a method.
        self.objects(3, 0)?;
        self.input.i32()?;
        self.properties(0)
    }

    /// What follows a graph's properties. `depth` counts the graphs around it.
    pub(super) fn nodes_and_blocks(&mut self, depth: usize) -> Parsed<Counts> {
        let nodes = self.input.count("nodes")?;
        if nodes > limits::NODES {
            return malformed(format!("{nodes} nodes are over the limit of {}", limits::NODES));
        }
        let mut ids = std::mem::take(&mut self.spare_ids);
        ids.clear();
        let owner = self.node;
        let mut edges = 0;
        for _ in 0..nodes {
            self.sound_to = self.input.offset();
            self.node = owner;
            let id = self.input.i32()?;
            self.node = owner.or(Some(id));
            if !ids.insert(id) {
                self.note(WarningKind::Irregular, format_args!("two nodes have the id {id}"));
            }
            edges += self.node_after_id(depth)?;
        }
        self.node = owner;
        let blocks = self.input.count("blocks")?;
        (0..blocks).try_for_each(|_| self.block(&ids))?;
        self.spare_ids = ids;
        Ok(Counts { nodes, edges, blocks })
    }

    /// Gives the node's number of edges.
    pub(super) fn node_after_id(&mut self, depth: usize) -> Parsed<usize> {
        let class = self.object(0)?;
        if class == Content::OTHER || class == Content::UNDEFINED {
            return malformed("a node's class is not a node class");
        }
        self.input.u8()?;
        self.properties(depth)?;
        let mut edges = 0;
        for &is_list in self.pool.ports(class) {
            for _ in 0..if is_list { self.input.u16()? } else { 1 } {
                edges += usize::from(self.input.i32()? >= 0);
            }
        }
        Ok(edges)
    }

    fn block(&mut self, ids: &IdSet) -> Parsed<()> {
        let block = self.input.i32()?;
        for _ in 0..self.input.count("nodes in a block")? {
            let id = self.input.i32()?;
            if id >= 0 && !ids.contains(id) {
                let message = format_args!("block {block} lists node {id}, which is not there");
                self.note(WarningKind::Irregular, message);
            }
        }
        let successors = self.input.count("successors of a block")?;
        self.input.skip(successors as u64 * size_of::<i32>() as u64)
    }

    pub(super) fn properties(&mut self, depth: usize) -> Parsed<()> {
        let mut left = self.input.property_count(self.version)?;
        loop {
            let at_hand = self.input.at_hand();
            let mut rest = at_hand;
            while left > 0
                && let Some(after) = self.after_common_property(rest)
            {
                (rest, left) = (after, left - 1);
            }
            self.input.consume(at_hand.len() - rest.len());
            if left == 0 {
                return Ok(());
            }
            self.object(0)?;
            self.value(depth)?;
            left -= 1;
        }
    }

    /// The short cut for most of a dump's bytes: a known key with a known object or a number.
    #[inline(always)]
    fn after_common_property<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        let (&tag, rest) = self.pool.after_reference(bytes)?.split_first()?;
        match tag {
            value::OBJECT if rest.first() == Some(&pool::NULL) => rest.get(1..),
            value::OBJECT => self.pool.after_reference(rest),
            value::INT => rest.get(size_of::<i32>()..),
            value::DOUBLE => rest.get(size_of::<f64>()..),
            value::TRUE | value::FALSE => Some(rest),
            _ => None,
        }
    }

    fn value(&mut self, depth: usize) -> Parsed<()> {
        match self.input.u8()? {
            value::OBJECT => self.object(0).map(drop),
            value::INT | value::FLOAT => self.input.skip(size_of::<i32>() as u64),
            value::LONG | value::DOUBLE => self.input.skip(size_of::<i64>() as u64),
            value::TRUE | value::FALSE => Ok(()),
            value::ARRAY => self.array(),
            value::SUBGRAPH => self.subgraph(depth + 1),
            tag => unknown_tag("a value", tag),
        }
    }

    fn array(&mut self) -> Parsed<()> {
        let element = self.input.u8()?;
        // A negative length stands for a null array.
        let length = u64::try_from(self.input.i32()?).unwrap_or(0);
        match element {
            value::OBJECT => self.objects(length as usize, 0),
            value::INT => self.input.skip(length * size_of::<i32>() as u64),
            value::DOUBLE => self.input.skip(length * size_of::<f64>() as u64),
            tag => unknown_tag("an array's elements", tag),
        }
    }

    fn subgraph(&mut self, depth: usize) -> Parsed<()> {
        if depth > limits::NESTING {
            return nested_too_deeply();
        }
        self.properties(depth)?;
        self.nodes_and_blocks(depth).map(drop)
    }
}
