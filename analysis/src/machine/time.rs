//! The time of instructions, summed by node.

use rustc_hash::FxHashMap;
use seaglass_formats::NodeId;

use super::{Assembly, MachineCode};
use crate::Analysis;
use crate::compilations::Compilation;

/// Where in one graph the time of its compilation's code went. All times are shares of the whole
/// run, from 0 to 1, and each sample counts for one node.
#[derive(Clone, Debug, Default)]
pub struct NodeTime {
    nodes: FxHashMap<NodeId, f64>,
    unplaced: f64,
    is_inferred: bool,
}

impl NodeTime {
    /// A node's own time.
    pub fn of(&self, node: NodeId) -> f64 {
        self.nodes.get(&node).copied().unwrap_or(0.0)
    }

    /// The time of the node that has the most.
    pub fn most(&self) -> f64 {
        self.nodes.values().copied().fold(0.0, f64::max)
    }

    /// The time of all the code.
    pub fn total(&self) -> f64 {
        self.nodes.values().sum::<f64>() + self.unplaced
    }

    /// The time in instructions that no node of this graph stands for, such as the prologue.
    pub fn unplaced(&self) -> f64 {
        self.unplaced
    }

    /// Whether some time was given to a node only because it has the stack of one that came later.
    pub fn is_inferred(&self) -> bool {
        self.is_inferred
    }
}

impl MachineCode {
    pub(crate) fn sampled(&self, shown: Option<&Analysis>) -> Option<Assembly> {
        let assembly = self.unit().has_samples().then(|| self.assembly(shown))?;
        assembly.ok().filter(|assembly| assembly.samples > 0)
    }

    /// The time of the nodes of one of its compilation's phases, if a sampler found the program in
    /// this code. It reads the code, so keep the result.
    pub fn node_time(&self, phase: &Analysis) -> Option<NodeTime> {
        let assembly = self.sampled(Some(phase))?;
        let mut time = NodeTime::default();
        for line in assembly.lines.iter().filter(|line| line.samples > 0) {
            let share = assembly.share_of(line)?;
            time.is_inferred |= line.is_inferred;
            match line.nodes.first() {
                Some(&node) => *time.nodes.entry(node).or_default() += share,
                None => time.unplaced += share,
            }
        }
        Some(time)
    }
}

impl Compilation {
    /// The [`MachineCode::node_time`] of its code.
    pub fn node_time(&self, phase: &Analysis) -> Option<NodeTime> {
        self.machine_code()?.node_time(phase)
    }
}
