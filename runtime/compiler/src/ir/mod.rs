//! The intermediate representation.
//!
//! As in Graal, a node is either *fixed* in the control flow or *floats*: a pure value that hangs
//! only on its inputs until the schedule gives it a place. Two choices keep the phases short:
//!
//! - The chain of fixed nodes from a `Begin` to the next split or jump is stored as a [`Block`].
//! - Nodes have no lists of users. [`Graph::replace`] leaves a forwarding address that readers
//!   follow, and a node that nothing reaches is simply gone. Ids are never reused.

mod believing;
mod block;
mod callee;
mod cases;
mod control;
mod graph;
mod ids;
pub(crate) mod infer;
mod numbering;
mod numeric;
mod op;
mod print;
mod probability;
pub(crate) mod simplify;
mod splice;
mod stamp;
mod traits;

pub use block::Block;
pub use callee::{Callee, CalleeAddress, Effects, Shortcut};
pub use cases::Cases;
pub use control::OpenBlock;
pub use graph::{Graph, Inputs, Node};
pub use ids::{BlockId, NodeId, PositionId};
pub use numeric::{
    Arithmetic, Comparison, Division, FloatArithmetic, FloatComparison, FloatFunction,
};
pub(crate) use op::Claim;
pub use op::{Access, Belief, Op, PointId, Reason};
pub use probability::Probability;
pub use splice::{Gap, Splicer};
pub use stamp::{Range, Stamp};
pub(crate) use traits::{Weight, Writes};
