//! Questions about what is allocated.
//!
//! After escape analysis an object may be three nodes: a virtual object that describes it, a commit
//! that makes one or more such at once, and an allocated object that is its value.

use seaglass_formats::{Node, NodeId};

pub(crate) trait ObjectWords {
    /// The type of a virtual object, or of what a node allocates: `Point`, `int[4]`.
    fn allocated_type(&self, node: &Node) -> String;

    /// Whether objects of an [allocated type](Self::allocated_type) carry a guest call's arguments.
    fn is_argument_array(&self, allocated_type: &str) -> bool;

    /// Whether a virtual object is a boxed primitive.
    fn is_box(&self, object: &Node) -> bool;

    /// Whether a box is of a type whose every value has been boxed in advance.
    fn is_always_cached(&self, object: &Node) -> bool;

    /// How many of a commit's values belong to one of its objects.
    fn field_count(&self, commit: &Node, object: &Node) -> Option<usize>;

    /// The name of a virtual object's field. An array's have none.
    fn field_name(&self, object: &Node, field: usize) -> Option<String>;

    /// Those of a commit's objects that the dump says have a value in a field.
    fn holders(&self, commit: &Node, value: NodeId) -> Vec<NodeId>;
}
