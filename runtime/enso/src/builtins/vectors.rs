//! Vectors: the rare cases of indexing, and copying.

use seaglass_engine::Value;

use super::{Answer, Context};

/// A negative index counts from the end.
pub(super) fn at(cx: Context<'_>, [vector, index]: [Value; 2]) -> Answer {
    let (items, written) = (cx.vector(vector)?, cx.count(index)?);
    let length = items.length() as i64;
    match if written < 0 { written + length } else { written } {
        within if (0..length).contains(&within) => Ok(items.get(within as usize)),
        _ => Err(cx.error("Index_Out_Of_Bounds", &[index, Value::wrapping_small(length)])),
    }
}

/// At most `length` items, from `start` on.
pub(super) fn slice(cx: Context<'_>, [vector, start, length]: [Value; 3]) -> Answer {
    let items = cx.vector(vector)?;
    let clamped =
        |count, most: usize| cx.count(count).map(|count| count.clamp(0, most as i64) as usize);
    let start = clamped(start, items.length())?;
    let length = clamped(length, items.length() - start)?;
    cx.new_vector(length, (start..start + length).map(|index| Ok(items.get(index))))
}

pub(super) fn join(cx: Context<'_>, [left, right]: [Value; 2]) -> Answer {
    let (left, right) = (cx.vector(left)?, cx.vector(right)?);
    cx.new_vector(left.length() + right.length(), left.iter().chain(right.iter()).map(Ok))
}
