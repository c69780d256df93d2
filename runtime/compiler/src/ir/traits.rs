//! The one table of what each operation is and does.
//!
//! Every phase asks here. The match has no wildcard, so a new operation does not compile until it
//! has said what it writes.

use seaglass_heap::{Member, Shape};

use super::{Effects, Op};

/// Where a node stands, and what keeps it there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Part of the frame of a block.
    Control,
    Constant,
    /// Floats, and depends on its inputs alone.
    Expression,
    /// The same, with an outcome instead of a value.
    Condition,
    /// Describes values to the interpreter.
    State,
    Virtual,
    /// Is fixed, but can go when nothing uses its value.
    Removable,
    /// Is fixed, and stays.
    Kept,
}

/// What a node may overwrite in the heap.
#[derive(Clone, Copy)]
pub(crate) enum Writes<'op> {
    Nothing,
    /// This property, of any object.
    Field(&'op str),
    /// The shape of an object that grows to this one, and so a property that nothing has read.
    Shape(&'op Shape),
    /// This member, of any record.
    Member(&'op Member),
    /// An item of any array or vector.
    Item,
    /// Whatever can change.
    Anything,
}

/// How much a node can cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Light,
    /// Tens of cycles.
    Slow,
    /// It can fill the heap or the stack, so a safepoint has to come soon.
    Grows,
}

impl Op {
    #[inline]
    fn traits(&self) -> (Role, Writes<'_>, Weight) {
        use Role::{Condition, Constant, Control, Expression, Kept, Removable, State, Virtual};
        use Weight::{Grows, Light, Slow};
        let plain = |role| (role, Writes::Nothing, Light);
        match self {
            Self::Begin | Self::LoopBegin | Self::Phi => plain(Control),
            Self::Jump | Self::If(_) | Self::Switch(_) | Self::Return => plain(Control),
            Self::Deoptimize { .. } | Self::Unwind | Self::Refuted(_) => plain(Control),

            Self::Constant(_) | Self::Integer(_) | Self::Float(_) => plain(Constant),
            Self::Shape(_) | Self::Address(..) | Self::Truth(_) => plain(Constant),

            Self::Parameter(_) | Self::StackPointer | Self::CallerRecord => plain(Expression),
            Self::Tag | Self::Untag | Self::TagObject => plain(Expression),
            Self::Conditional | Self::Arithmetic(_) => plain(Expression),
            Self::FloatArithmetic(_) | Self::FloatFunction(_) => plain(Expression),
            Self::ToFloat | Self::ToInteger => plain(Expression),

            Self::IsKind(_) | Self::BothSmall | Self::Identical => plain(Condition),
            Self::HasShape { .. } | Self::IsFamily { .. } | Self::Unwinding => plain(Condition),
            Self::Compare(_) | Self::InRange(_) | Self::ProductFits => plain(Condition),
            Self::FloatCompare(_) | Self::HasShapeAmong { .. } => plain(Condition),

            Self::FrameState { .. } | Self::VirtualState(_) => plain(State),
            Self::VirtualInstance => plain(Virtual),

            Self::LoadShape | Self::LoadField(_) | Self::LoadMember(_) => plain(Removable),
            Self::LoadElements | Self::ArrayLength | Self::LoadIndexed => plain(Removable),
            Self::LoadVariable(_) | Self::UnboxFloat | Self::LoadFieldAt(_) => plain(Removable),
            Self::Divide(_) => (Removable, Writes::Nothing, Slow),
            Self::NewInstance(_) => (Removable, Writes::Nothing, Grows),

            Self::Guard { .. } | Self::Safepoint | Self::Check { .. } => plain(Kept),
            Self::EnsureVirtualized | Self::Read(_) => plain(Kept),
            // These write outside the heap.
            Self::StoreVariable(_) | Self::Count => plain(Kept),
            Self::StoreField(field) => (Kept, Writes::Field(&field.name), Light),
            Self::StoreFieldAt(name) => (Kept, Writes::Field(name), Light),
            Self::StoreMember(member) => (Kept, Writes::Member(member), Light),
            Self::StoreIndexed => (Kept, Writes::Item, Light),
            Self::AddField(grown) => (Kept, Writes::Shape(grown), Grows),
            Self::Write(_) => (Kept, Writes::Anything, Light),
            Self::Call(callee)
            | Self::CachedCall(callee)
            | Self::IndirectCall(callee)
            | Self::RareCall(callee)
            | Self::ShortcutCall { callee, .. } => match callee.effects {
                Effects::Pure => (Kept, Writes::Nothing, Grows),
                Effects::Writes | Effects::Reenters => (Kept, Writes::Anything, Grows),
            },
        }
    }

    #[inline]
    fn role(&self) -> Role {
        self.traits().0
    }

    pub(crate) fn writes(&self) -> Writes<'_> {
        self.traits().1
    }

    pub(crate) fn weight(&self) -> Weight {
        self.traits().2
    }

    /// Whether nodes with this operation have no place in a block.
    pub fn is_floating(&self) -> bool {
        !matches!(self.role(), Role::Control | Role::Removable | Role::Kept)
    }

    /// Whether the value depends on the inputs alone, so that equal nodes can be shared.
    pub(crate) fn is_pure(&self) -> bool {
        matches!(self.role(), Role::Constant | Role::Expression | Role::Condition)
    }

    /// Whether the value is fixed at compile time.
    pub(crate) fn is_constant(&self) -> bool {
        self.role() == Role::Constant
    }

    pub(crate) fn is_condition(&self) -> bool {
        self.role() == Role::Condition || matches!(self, Self::Truth(_))
    }

    /// Whether it only describes values to the interpreter.
    pub fn is_state(&self) -> bool {
        self.role() == Role::State
    }

    /// Whether it only checks a belief, and so counts for nothing where code is weighed.
    pub fn is_check(&self) -> bool {
        matches!(self, Self::Check { .. })
    }

    /// Whether a fixed node can go when nothing uses its value.
    pub(crate) fn is_removable(&self) -> bool {
        self.role() == Role::Removable
    }
}
