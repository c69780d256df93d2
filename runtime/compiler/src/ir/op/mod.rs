//! What a node does.

mod belief;

use std::sync::Arc;

use seaglass_heap::{Family, Field, Kinds, Member, Shape, ShapeId, Value};

pub use self::belief::Belief;
pub(crate) use self::belief::Claim;
use super::{
    Arithmetic, Callee, Cases, Comparison, Division, FloatArithmetic, FloatComparison,
    FloatFunction, NodeId, Probability, Range, Shortcut,
};

/// The operation of a node. Each variant's comment lists the node's inputs in brackets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    // The frame of a block.
    /// Starts a block.
    Begin,
    /// Starts a loop's header. Its first predecessor enters the loop; the others are back edges.
    LoopBegin,
    /// The input that belongs to the predecessor by which the block was entered.
    Phi,
    /// Goes on with the only successor.
    Jump,
    /// Goes on with the first successor if (condition) holds, which it does this often.
    If(Probability),
    /// Returns (value).
    Return,
    /// Leaves for the interpreter, in the node's state.
    Deoptimize {
        /// Why.
        reason: Reason,
        /// The guard that this was lowered from.
        guard: Option<NodeId>,
    },
    /// Leaves for the interpreter in the state that the last call recorded.
    Unwind,

    // Floating values.
    /// A guest value.
    Constant(Value),
    /// A machine integer.
    Integer(i64),
    /// The word that objects of a shape start with.
    Shape(Shape),
    /// The address of something in the runtime, with its name.
    Address(&'static str, usize),
    /// An argument of the compiled function, or a variable of a compiled loop.
    Parameter(u32),
    /// (integer), which fits, as a guest value.
    Tag,
    /// The integer in (value). Only meaningful if the value is a small integer.
    Untag,
    /// The object at (address).
    TagObject,
    /// One of (condition, if true, if false).
    Conditional,
    /// Arithmetic on (x, y).
    Arithmetic(Arithmetic),
    /// The top of the native stack.
    StackPointer,
    /// The address of the caller's record.
    CallerRecord,

    // Floating conditions.
    /// Always this.
    Truth(bool),
    /// Whether (value) has one of these kinds.
    IsKind(Kinds),
    /// Whether (x, y) are both small integers.
    BothSmall,
    /// Whether the values (x, y) are the same word.
    Identical,
    /// A comparison of the integers (x, y).
    Compare(Comparison),
    /// Whether (integer) lies in the range.
    InRange(Range),
    /// Whether the product of the small integers (x, y) is small too.
    ProductFits,
    /// Whether (call) says that its caller must not go on.
    Unwinding,

    // What the interpreter needs in order to take over.
    /// An interpreter frame: (`values` values, then virtual states). Its state is the caller's.
    FrameState {
        /// Where the interpreter resumes.
        point: PointId,
        /// How many of the inputs are the frame's values.
        values: u32,
    },
    /// An object that escape analysis has removed.
    VirtualInstance,
    /// What a removed object would hold: (virtual instance, fields).
    VirtualState(Shape),

    // Fixed nodes.
    /// Deoptimises unless (condition) is as expected.
    Guard {
        /// The outcome with which compiled code goes on.
        expected: bool,
        /// What it means if it does not.
        reason: Reason,
    },
    /// Deoptimises if the stack is full or the engine has been interrupted.
    Safepoint,
    /// (x, y): the quotient, rounded toward zero. `y` is not zero.
    Divide(Division),
    /// A new object, record or vector with (fields), by slot, or a box for (float).
    NewInstance(Shape),
    /// The shape of (object).
    LoadShape,
    /// A field of (object).
    LoadField(Field),
    /// Writes a field: (object, value).
    StoreField(Field),
    /// Gives (object, value) this shape, whose last field is new and gets the value.
    AddField(Shape),
    /// The elements array of (object).
    LoadElements,
    /// The length of (array), which here and below may also be a vector.
    ArrayLength,
    /// An item: (array, index). The index is within bounds.
    LoadIndexed,
    /// Writes an item: (array, index, value). The index is within bounds.
    StoreIndexed,
    /// The guest value in this word of the native frame (see [`Graph::reserve_words`](super::Graph)).
    LoadVariable(u32),
    /// Writes (value) to this word of the native frame. Frame states read it too.
    StoreVariable(u32),
    /// Calls with (arguments).
    Call(Arc<Callee>),
    /// Adds one to the counter at (address).
    Count,
    /// Fails the compilation unless escape analysis removes (object).
    EnsureVirtualized,
    /// Reads a word relative to (base).
    Read(Access),
    /// Writes a word: (base, word).
    Write(Access),

    // For testing the compiler.
    /// A fixed node that stops the program unless the belief holds of (values).
    Check {
        /// What should hold.
        belief: Arc<Belief>,
        /// If set, the last input is a condition, and the belief is only for this outcome of it.
        only_if: Option<bool>,
    },
    /// Ends a block and stops the program, because (values) show that the belief is wrong.
    Refuted(Arc<Belief>),

    // Floats. All but `UnboxFloat` are floating nodes.
    /// The float with these bits.
    Float(u64),
    /// Arithmetic on the floats (x, y).
    FloatArithmetic(FloatArithmetic),
    /// A function of (float).
    FloatFunction(FloatFunction),
    /// The condition that compares the floats (x, y).
    FloatCompare(FloatComparison),
    /// The float nearest to (integer).
    ToFloat,
    /// (float) rounded toward zero, to the nearest machine integer. NaN gives 0.
    ToInteger,
    /// The float in (box).
    UnboxFloat,

    // Records and vectors. A fixed shape never changes, so the tests are floating conditions.
    /// Whether (value) has this fixed shape.
    HasShape {
        /// The shape.
        shape: ShapeId,
        /// Its name, for people.
        name: Arc<str>,
    },
    /// Whether (value) has one of these fixed shapes.
    HasShapeAmong {
        /// The shapes, in the order of their numbers.
        shapes: Arc<[ShapeId]>,
        /// Their names, for people.
        name: Arc<str>,
    },
    /// Whether (value) has a shape of this family.
    IsFamily {
        /// The family.
        family: Family,
        /// Its name, for people.
        name: Arc<str>,
    },
    /// A member of (record).
    LoadMember(Member),
    /// Writes a member: (record, value).
    StoreMember(Member),

    // For sites that have met too many shapes or functions to test for each.
    /// Calls the runtime with (object, ...), unless the table that the callee's data word points to
    /// has a value in the [row](seaglass_heap::layout::shape_row) of the object's shape.
    CachedCall(Arc<Callee>),
    /// The field with this name, of (object, slot).
    LoadFieldAt(Arc<str>),
    /// Writes the field with this name: (object, slot, value).
    StoreFieldAt(Arc<str>),
    /// Calls (function, arguments) with the arguments in registers, padded with nulls. The callee is
    /// a [`Guest`](super::CalleeAddress::Guest) whose word points to a table. There each function
    /// has a row: the address of the word that says where its code is, and its data word.
    IndirectCall(Arc<Callee>),

    /// Ends a block, and goes on with the successor for (integer), which may also be any guest value.
    Switch(Arc<Cases>),
    /// A [`Call`](Self::Call) of the runtime that keeps every register, and is the slower for it.
    RareCall(Arc<Callee>),
    /// A [`Call`](Self::Call) of the runtime that is only made where the shortcut does not apply.
    ShortcutCall {
        /// What is tried first.
        shortcut: Shortcut,
        /// The address of the heap's [key cache](seaglass_heap::Heap::key_cache).
        key_cache: usize,
        /// What is called otherwise.
        callee: Arc<Callee>,
    },
}

impl Op {
    /// What it calls, if it is any kind of call.
    pub fn callee(&self) -> Option<&Arc<Callee>> {
        match self {
            Self::Call(callee)
            | Self::CachedCall(callee)
            | Self::IndirectCall(callee)
            | Self::RareCall(callee)
            | Self::ShortcutCall { callee, .. } => Some(callee),
            _ => None,
        }
    }
}

/// Why compiled code leaves for the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// A branch went a way that the interpreter never saw it go.
    UnreachedCode,
    /// A value does not suit the specialisations that a node had.
    SpecializationMiss,
    /// A shape or a function is not in an inline cache.
    InlineCacheMiss,
    /// An integer is larger than its profile says.
    RangeProfileMiss,
    /// A sum is near overflowing when its loop starts.
    LoopLimit,
    /// The program fails here.
    GuestError,
    /// The stack is full, or the engine has been interrupted.
    Interrupt,
    /// A loop that was compiled by itself has ended.
    LoopExit,
    /// A test asked for guards to fail.
    Forced,
    /// Calls nest so deeply that only the interpreter can count the last ones.
    CallDepth,
    /// A test that was taken out of a loop fails before it.
    LoopInvariant,
}

impl Reason {
    /// All of them.
    pub const ALL: &[Self] = &[
        Self::UnreachedCode,
        Self::SpecializationMiss,
        Self::InlineCacheMiss,
        Self::RangeProfileMiss,
        Self::LoopLimit,
        Self::GuestError,
        Self::Interrupt,
        Self::LoopExit,
        Self::Forced,
        Self::CallDepth,
        Self::LoopInvariant,
    ];

    /// Whether the code rests on a wrong guess, and should be compiled again.
    pub fn invalidates(self) -> bool {
        !matches!(self, Self::GuestError | Self::Interrupt | Self::LoopExit | Self::Forced)
            && self != Self::CallDepth
    }
}

/// The engine's name for a place where the interpreter can resume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointId(pub u32);

/// A word in memory, for [`Op::Read`] and [`Op::Write`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// What the word means.
    pub location: Arc<str>,
    /// Its distance from the base, in bytes.
    pub offset: i32,
}
