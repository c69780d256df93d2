//! Questions about the frames of an inlining stack.

use std::sync::Arc;

use seaglass_formats::{Location, Method, Node, SourcePosition};

/// What the location of a JVM class starts with if its package is not known.
pub(crate) const ANY_FOLDER: &str = "**/";

pub(crate) trait PositionWords {
    /// A frame's location in the interpreter, and the guest locations from there outwards.
    fn split_locations<'a>(
        &self,
        frame: &'a SourcePosition,
    ) -> (Option<&'a Location>, &'a [Location]);

    /// Whether a frame's method only stands for a guest function, and is none of the interpreter's.
    fn is_guest_only(&self, _: &SourcePosition) -> bool {
        false
    }

    /// What a frame's method is for.
    fn purpose(&self, method: &Method) -> Purpose;

    /// Whether `package.Class.method` is of the host's standard library.
    fn is_in_library(&self, method: &str) -> bool;

    /// The frames of a stack that a node has as text, innermost first. A guest's has no method.
    fn frames_in_text(&self, text: &str, node: &Node) -> Vec<(Option<Arc<Method>>, Location)>;

    /// The first frame of each inlined guest function, innermost first. `None` in host code.
    fn guest_entries<'a>(&self, position: &'a SourcePosition) -> Option<Vec<&'a SourcePosition>>;

    /// Whether a frame is the first of a guest function that was inlined.
    fn enters_inlined_guest(&self, frame: &SourcePosition) -> bool;

    /// The guest's place of the call whose callee was inlined into this frame.
    fn calling_location<'a>(&self, site: &'a SourcePosition) -> Option<&'a Location>;
}

/// What a method on a stack is for, where that changes how its frame is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It calls a guest function, and bears that function's location instead of the call's.
    Call,
    /// Every guest function is entered through it.
    FunctionEntry,
    /// It is a bytecode interpreter's, so its location is that of a whole function.
    Bytecode,
    /// The same, and it is the loop that runs one instruction after another.
    Dispatch,
    /// It is made up, to carry a guest location in which line 1 may stand for any line.
    Placeholder,
    Other,
}
