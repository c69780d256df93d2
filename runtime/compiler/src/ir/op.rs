//! What a node does.

use std::sync::Arc;

use seaglass_heap::{Field, Kinds, Shape, Value};

use super::{Belief, NodeId, Range};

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
    /// A new object with (fields).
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
    /// The length of (array).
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
}

impl Op {
    /// Whether nodes with this operation have no place in a block.
    pub fn is_floating(&self) -> bool {
        self.is_pure() || self.is_state() || matches!(self, Self::VirtualInstance)
    }

    /// Whether the value depends on the inputs alone, so that equal nodes can be shared.
    pub(crate) fn is_pure(&self) -> bool {
        self.is_constant()
            || self.is_condition()
            || matches!(self, Self::Parameter(_) | Self::StackPointer | Self::Arithmetic(_))
            || matches!(self, Self::CallerRecord)
            || matches!(self, Self::Tag | Self::Untag | Self::TagObject | Self::Conditional)
    }

    /// Whether the value is fixed at compile time.
    pub(crate) fn is_constant(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Integer(_) | Self::Truth(_))
            || matches!(self, Self::Shape(_) | Self::Address(..))
    }

    pub(crate) fn is_condition(&self) -> bool {
        matches!(self, Self::Truth(_) | Self::IsKind(_) | Self::BothSmall | Self::Identical)
            || matches!(self, Self::Compare(_) | Self::InRange(_))
            || matches!(self, Self::ProductFits | Self::Unwinding)
    }

    /// Whether it only describes values to the interpreter.
    pub fn is_state(&self) -> bool {
        matches!(self, Self::FrameState { .. } | Self::VirtualState(_))
    }

    pub(crate) fn is_check(&self) -> bool {
        matches!(self, Self::Check { .. })
    }

    /// Whether a fixed node can go when nothing uses its value.
    pub(crate) fn is_removable(&self) -> bool {
        matches!(self, Self::Divide(_) | Self::NewInstance(_))
            || matches!(self, Self::LoadShape | Self::LoadField(_) | Self::LoadVariable(_))
            || matches!(self, Self::LoadElements | Self::ArrayLength | Self::LoadIndexed)
    }
}

/// An operation on two machine integers. All but `MultiplyExact` wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arithmetic {
    /// `x + y`
    Add,
    /// `x - y`
    Subtract,
    /// `x * y`
    Multiply,
    /// `x * y`, used only where [`Op::ProductFits`] is known to hold.
    MultiplyExact,
    /// The upper 64 bits of the signed product.
    MultiplyHigh,
    /// `x & y`
    And,
    /// `x << y`
    ShiftLeft,
    /// `x >> y`, copying the sign.
    ShiftRight,
    /// `x >> y`, filling with zeros.
    ShiftRightUnsigned,
}

/// A comparison of two machine integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// `x == y`
    Equal,
    /// `x < y`
    Less,
    /// `x < y`, both taken as unsigned.
    Below,
}

/// What is known about the operands of a division, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Division {
    /// Nothing.
    Signed,
    /// Neither is negative.
    Unsigned,
    /// Neither is negative, and both fit in 31 bits.
    Narrow,
}

/// How often a branch goes its first way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probability(u32);

impl Probability {
    /// For a way out that is hardly ever taken.
    pub(crate) const RARE: Self = Self(u32::MAX >> 10);
    pub(crate) const NEVER: Self = Self(0);

    /// From a fraction between 0 and 1.
    pub fn new(fraction: f64) -> Self {
        Self((fraction * f64::from(u32::MAX)) as u32)
    }

    /// As a fraction between 0 and 1.
    pub fn fraction(self) -> f64 {
        f64::from(self.0) / f64::from(u32::MAX)
    }

    /// How often the branch goes the other way.
    #[must_use]
    pub fn complement(self) -> Self {
        Self(!self.0)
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

/// Something that compiled code calls, with the signature [`Entry`](crate::Entry).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    /// Its name, for people.
    pub name: Arc<str>,
    /// Where its code is.
    pub address: CalleeAddress,
    /// A word that it is passed along with the arguments.
    pub data: usize,
    /// What it can do.
    pub effects: Effects,
    /// The kinds that it can return, or `None` for a machine word.
    pub result: Option<Kinds>,
}

/// Where the code of a [`Callee`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CalleeAddress {
    /// A function of the runtime, at this address.
    Runtime(usize),
    /// A guest function. The word at this address says where its code is now.
    Guest(usize),
    /// The runtime's function for calling an unknown guest function, at this address.
    /// It takes its arguments in memory, however few they are.
    Dispatcher(usize),
}

/// What a call can do, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Effects {
    /// It may read objects, allocate and fail, but calling it twice does no harm.
    Pure,
    /// It may also change objects or the outside world.
    Writes,
    /// It may also run guest code, invalidate code, or look at its callers' frames.
    Reenters,
}
