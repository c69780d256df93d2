//! The operations on machine integers and floats.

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
    /// `x * y`, used only where [`Op::ProductFits`](super::Op::ProductFits) is known to hold.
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
    /// `x | y`
    Or,
    /// `x ^ y`
    Xor,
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

/// An operation on two floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatArithmetic {
    /// `x + y`
    Add,
    /// `x - y`
    Subtract,
    /// `x * y`
    Multiply,
    /// `x / y`
    Divide,
}

impl FloatArithmetic {
    /// Its result.
    #[inline]
    pub fn apply(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
        }
    }
}

/// A function of one float that processors have an instruction for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatFunction {
    /// `-x`
    Negate,
    /// `|x|`
    Abs,
    /// The square root.
    Sqrt,
    /// The whole number at or below `x`.
    Floor,
    /// The whole number at or above `x`.
    Ceil,
    /// The whole part of `x`.
    Truncate,
}

impl FloatFunction {
    /// Its result.
    #[inline]
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Negate => -x,
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Truncate => x.trunc(),
        }
    }
}

/// A comparison of two floats. All but `SameBits` are false if either is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatComparison {
    /// `x == y`
    Equal,
    /// `x < y`
    Less,
    /// `x <= y`
    LessOrEqual,
    /// Whether both have the same 64 bits.
    SameBits,
}

impl FloatComparison {
    /// Its outcome.
    #[inline]
    pub fn apply(self, x: f64, y: f64) -> bool {
        match self {
            Self::Equal => x == y,
            Self::Less => x < y,
            Self::LessOrEqual => x <= y,
            Self::SameBits => x.to_bits() == y.to_bits(),
        }
    }
}
