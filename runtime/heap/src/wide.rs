//! Arithmetic on integers of up to 256 bits, such as the products of two hashes or moduli.

use ethnum::U256;

/// An operation on two integers of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IntegerOperation {
    /// `x + y`
    Add,
    /// `x - y`
    Subtract,
    /// `x * y`
    Multiply,
    /// `x / y`, rounded toward zero.
    Divide,
    /// What that leaves over, which has the sign of `x`.
    Remainder,
}

/// Zero may have either sign.
#[derive(Clone, Copy)]
pub(crate) struct Wide {
    pub(crate) is_negative: bool,
    pub(crate) magnitude: U256,
}

impl Wide {
    pub(crate) const WORDS: usize = 4;

    #[inline(always)]
    pub(crate) fn of_small(integer: i64) -> Self {
        Self { is_negative: integer < 0, magnitude: integer.unsigned_abs().into() }
    }

    pub(crate) fn of_words(is_negative: bool, digits: &[u64]) -> Option<Self> {
        let mut words = [0; Self::WORDS];
        words.get_mut(..digits.len())?.copy_from_slice(digits);
        let [low, high] = [0, 2].map(|at| u128::from(words[at]) | u128::from(words[at + 1]) << 64);
        Some(Self { is_negative, magnitude: U256::from_words(high, low) })
    }

    #[inline(always)]
    pub(crate) fn to_i64(self) -> Option<i64> {
        let (0, low) = self.magnitude.into_words() else { return None };
        let magnitude = i64::try_from(low).ok()?;
        Some(if self.is_negative { -magnitude } else { magnitude })
    }

    /// `None` if the result may be wider. The divisor is not zero.
    #[inline(always)]
    pub(crate) fn calculate(self, operation: IntegerOperation, other: Self) -> Option<Self> {
        let (x, y) = (self.magnitude, other.magnitude);
        let signs_differ = self.is_negative != other.is_negative;
        let is_narrow = x.high() | y.high() == 0;
        let is_power_of_two =
            || matches!(y.into_words(), (0, half) | (half, 0) if half.is_power_of_two());
        let (is_negative, magnitude) = match operation {
            IntegerOperation::Add | IntegerOperation::Subtract => {
                if signs_differ == (operation == IntegerOperation::Subtract) {
                    (self.is_negative, x.checked_add(y)?)
                } else if x >= y {
                    (self.is_negative, x - y)
                } else {
                    (!self.is_negative, y - x)
                }
            }
            IntegerOperation::Multiply if is_narrow => (signs_differ, x.wrapping_mul(y)),
            IntegerOperation::Multiply => (signs_differ, x.checked_mul(y)?),
            IntegerOperation::Divide if is_power_of_two() => {
                (signs_differ, x >> y.trailing_zeros())
            }
            IntegerOperation::Divide if is_narrow => (signs_differ, (x.low() / y.low()).into()),
            IntegerOperation::Divide => (signs_differ, x / y),
            IntegerOperation::Remainder if is_power_of_two() => (self.is_negative, x & (y - 1)),
            IntegerOperation::Remainder if is_narrow => {
                (self.is_negative, (x.low() % y.low()).into())
            }
            IntegerOperation::Remainder => (self.is_negative, x % y),
        };
        Some(Self { is_negative, magnitude })
    }
}
