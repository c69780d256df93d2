//! The operations that a node's code is written in.

use std::cell::Cell;

use seaglass_compiler::{FloatArithmetic, FloatComparison, FloatFunction, Shortcut};
use seaglass_heap::{Family, Field, Kinds, Member, Shape, ShapeId, Value};

use crate::{
    BranchProfile, CallSite, Child, Class, Description, Engine, Exit, GuestError, InlineCache,
    KindProfile, Loop, RangeProfile, RuntimeFunction, ShapeCache, SlowPath, Switch,
};

/// One kind of expression or statement of a guest language.
pub trait Node: 'static {
    /// What the node means. See [`Machine`] for the rules.
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M>;

    /// Lists its children and what it has learnt, for the `AST` graph of a dump.
    fn describe<'node>(&'node self, description: &mut Description<'node>);
}

/// How a node ends: with a value, or abruptly, by an [`Exit`] or an error. Pass the latter on with `?`.
pub type Flow<M, T = <M as Machine>::Value> = Result<T, <M as Machine>::Abrupt>;

/// An operation on each pair of bits of two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bitwise {
    /// `x & y`
    And,
    /// `x | y`
    Or,
    /// `x ^ y`
    Xor,
}

/// A longer vector is always allocated, and then filled.
pub(crate) const MOST_VIRTUAL_ITEMS: usize = 16;

#[track_caller]
pub(crate) fn fill_vector<M: Machine>(
    m: &mut M,
    shape: &Shape,
    items: impl ExactSizeIterator<Item = M::Value>,
) -> Flow<M> {
    let length = m.integer(items.len() as i64);
    let vector = m.new_vector(shape, length)?;
    for (index, item) in (0..).zip(items) {
        let index = m.integer(index);
        m.store_item(vector, index, item);
    }
    Ok(vector)
}

pub(crate) mod sealed {
    /// Only the engine makes machines, so that it can add operations.
    pub trait Sealed {}
}

/// What runs a node: the interpreter, the partial evaluator, or replay.
///
/// Each operation records its caller's line, which is how an IR node knows the line of the
/// interpreter that made it.
///
/// After a deoptimisation a node runs again from its start, and each operation that had finished
/// hands back its result instead of doing its work. So there are three rules.
///
/// 1. A node decides what to do only by these operations, and by what never changes in it.
/// 2. A value that is made in a closure which is passed here leaves it only as its result.
/// 3. A value is kept in a local or in a [row](Machine::with_row), never in a `Vec`.
pub trait Machine: Sized + sealed::Sealed {
    /// A guest value.
    type Value: Copy;
    /// An untagged integer.
    type Integer: Copy;
    /// A float that is in no box.
    type Float: Copy;
    /// The outcome of a test.
    type Condition: Copy;
    /// An object's elements.
    type Elements: Copy;
    /// Says that control does not go on from here.
    type Abrupt;

    // The tree.

    /// Runs a child for its value.
    #[track_caller]
    fn execute(&mut self, child: &Child) -> Flow<Self>;

    /// Runs a child for its effects.
    #[track_caller]
    fn perform(&mut self, child: &Child) -> Flow<Self, ()>;

    /// Runs the body of a `#[track_caller]` helper, so that stacks show both it and its caller.
    #[track_caller]
    fn inline<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T;

    /// Runs `body`. Afterwards compiled code need only keep its result for a deoptimisation, and not
    /// the values that led to it.
    #[track_caller]
    fn step(&mut self, body: impl FnOnce(&mut Self) -> Flow<Self>) -> Flow<Self>;

    /// Lends `body` room for any number of values, which are [`Value::ABSENT`] at first.
    fn with_row<T>(
        &mut self,
        length: usize,
        body: impl FnOnce(&mut Self, &[Cell<Self::Value>]) -> Flow<Self, T>,
    ) -> Flow<Self, T>;

    /// Whether a node may work its value out without running its children. It may not once a tool
    /// has had an instrument in the function.
    fn may_fuse(&mut self) -> Self::Condition;

    // Control.

    /// Goes one of two ways. A way that the profile has never seen is not compiled.
    #[track_caller]
    fn branch(
        &mut self,
        condition: Self::Condition,
        profile: &BranchProfile,
        then: impl FnOnce(&mut Self) -> Flow<Self>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Self>,
    ) -> Flow<Self>;

    /// Like [`Machine::branch`], between a special case and the general one.
    /// A node that needs both makes its function a candidate for splitting.
    #[track_caller]
    fn specialize(
        &mut self,
        applies: Self::Condition,
        profile: &BranchProfile,
        special: impl FnOnce(&mut Self) -> Flow<Self>,
        general: impl FnOnce(&mut Self) -> Flow<Self>,
    ) -> Flow<Self>;

    /// Like [`Machine::branch`], on a value that is known to be a boolean.
    #[track_caller]
    fn choose(
        &mut self,
        boolean: Self::Value,
        profile: &BranchProfile,
        if_true: impl FnOnce(&mut Self) -> Flow<Self>,
        if_false: impl FnOnce(&mut Self) -> Flow<Self>,
    ) -> Flow<Self>;

    /// Runs `hit` with what the cache holds for the value's class. For a new class the cache asks
    /// `look_up`, which runs no guest code. If that gives nothing, or the cache is full, `miss` runs.
    ///
    /// Where the compiler knows the class, it asks `look_up` itself, however full the cache is.
    #[track_caller]
    fn switch<T>(
        &mut self,
        value: Self::Value,
        cache: &Switch<T>,
        look_up: impl FnOnce(&Engine, Class) -> Option<T>,
        hit: impl Fn(&mut Self, &T) -> Flow<Self>,
        miss: impl FnOnce(&mut Self) -> Flow<Self>,
    ) -> Flow<Self>;

    /// Fails with `error` of `culprits`. Failing is never compiled.
    #[track_caller]
    fn fail<const N: usize>(
        &mut self,
        culprits: [Self::Value; N],
        error: impl FnOnce(&Engine, [Value; N]) -> GuestError,
    ) -> Flow<Self>;

    /// The value of `body`. If that fails, `select` either passes an error on or gives a value, and
    /// then `handler` runs with that. Neither is compiled, and a request to exit passes both by.
    #[track_caller]
    fn catch_error<const N: usize>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Flow<Self>,
        culprits: [Self::Value; N],
        select: impl FnOnce(&Engine, GuestError, [Value; N]) -> Result<Value, GuestError>,
        handler: impl FnOnce(&mut Self, Self::Value) -> Flow<Self>,
    ) -> Flow<Self>;

    /// Fails with `error` of `culprits` unless the condition holds. Failing is never compiled.
    #[track_caller]
    fn require<const N: usize>(
        &mut self,
        condition: Self::Condition,
        culprits: [Self::Value; N],
        error: impl FnOnce(&Engine, [Value; N]) -> GuestError,
    ) -> Flow<Self, ()>;

    /// Goes to the innermost [`Machine::catch`] of this exit in this function, with a value.
    #[track_caller]
    fn leave(&mut self, exit: Exit, value: Self::Value) -> Flow<Self>;

    /// The value of `body`, or the one that it leaves with by this exit.
    #[track_caller]
    fn catch(&mut self, exit: Exit, body: impl FnOnce(&mut Self) -> Flow<Self>) -> Flow<Self>;

    /// Runs a loop's round again and again, until it ends abruptly.
    #[track_caller]
    fn repeat(&mut self, rounds: &Loop) -> Flow<Self>;

    /// Runs the arguments, and calls the function with them.
    #[track_caller]
    fn call(&mut self, site: &CallSite, callee: Self::Value, arguments: &[Child]) -> Flow<Self>;

    /// Calls the function with these values.
    #[track_caller]
    fn call_with(
        &mut self,
        site: &CallSite,
        callee: Self::Value,
        arguments: impl IntoIterator<Item = Self::Value>,
    ) -> Flow<Self>;

    /// Calls plain Rust.
    #[track_caller]
    fn call_runtime<const N: usize>(
        &mut self,
        function: &'static RuntimeFunction<N>,
        arguments: [Self::Value; N],
    ) -> Flow<Self>;

    /// Calls plain Rust in place of a faster way, and says in dumps why.
    #[track_caller]
    #[inline(always)]
    fn call_slow_path<const N: usize>(
        &mut self,
        _why: SlowPath,
        function: &'static RuntimeFunction<N>,
        arguments: [Self::Value; N],
    ) -> Flow<Self> {
        self.call_runtime(function, arguments)
    }

    /// Like [`Machine::call_slow_path`], for a function that does what the shortcut says. Compiled code
    /// tries that first, if the profile has mostly seen it apply.
    #[track_caller]
    fn call_with_shortcut<const N: usize>(
        &mut self,
        why: SlowPath,
        shortcut: Shortcut,
        applies: &BranchProfile,
        function: &'static RuntimeFunction<N>,
        arguments: [Self::Value; N],
    ) -> Flow<Self>;

    /// Like [`Machine::call_slow_path`], for a pure function whose first argument is known to have
    /// the kind `OBJECT`. Its result depends on that one's shape alone and lives in no cell, so it
    /// is only called for a shape that the cache lacks.
    #[track_caller]
    fn call_cached<const N: usize>(
        &mut self,
        why: SlowPath,
        cache: &ShapeCache,
        function: &'static RuntimeFunction<N>,
        arguments: [Self::Value; N],
    ) -> Flow<Self>;

    // Variables and values.

    /// A variable's value. It is [`Value::ABSENT`] until the variable is written.
    #[track_caller]
    fn read_local(&mut self, slot: usize) -> Self::Value;

    /// Writes a variable. The value is not [`Value::ABSENT`].
    #[track_caller]
    fn write_local(&mut self, slot: usize, value: Self::Value);

    /// Makes a variable [`Value::ABSENT`] again, so that nothing keeps its value for it.
    #[track_caller]
    #[inline(always)]
    fn clear_local(&mut self, slot: usize) {
        let absent = self.constant(Value::ABSENT);
        self.write_local(slot, absent);
    }

    /// A constant. If it lives in the heap, the node holds a [`Root`](crate::Root) for it.
    fn constant(&mut self, value: Value) -> Self::Value;

    /// Whether a value has one of these kinds.
    #[track_caller]
    fn is_kind(&mut self, value: Self::Value, kinds: Kinds) -> Self::Condition;

    /// Lets compiled code count on the value having the one kind that it has always had.
    #[track_caller]
    fn profile_kind(&mut self, value: Self::Value, profile: &KindProfile) -> Flow<Self, ()>;

    /// Whether a value is a record or a vector of this shape.
    #[track_caller]
    fn has_shape(&mut self, value: Self::Value, shape: &Shape) -> Self::Condition;

    /// Whether a value has a shape of this family.
    #[track_caller]
    fn is_family(&mut self, value: Self::Value, family: Family) -> Self::Condition;

    /// Whether a value is a float.
    #[track_caller]
    #[inline(always)]
    fn is_float(&mut self, value: Self::Value) -> Self::Condition {
        self.is_family(value, Family::FLOAT)
    }

    /// Whether both are small integers.
    #[track_caller]
    fn both_small(&mut self, x: Self::Value, y: Self::Value) -> Self::Condition;

    /// Runs `fast` on the integers of two values if both are small, and `general` if not.
    #[track_caller]
    #[inline(always)]
    fn on_small_integers(
        &mut self,
        [left, right]: [Self::Value; 2],
        profile: &BranchProfile,
        fast: impl FnOnce(&mut Self, Self::Integer, Self::Integer) -> Flow<Self>,
        general: impl FnOnce(&mut Self) -> Flow<Self>,
    ) -> Flow<Self> {
        let both_small = self.both_small(left, right);
        let (x, y) = (self.untag(left), self.untag(right));
        self.specialize(both_small, profile, |m| fast(m, x, y), general)
    }

    /// Whether both are the same word. Equal strings or big integers need not be, and of two floats
    /// it says nothing.
    #[track_caller]
    fn identical(&mut self, x: Self::Value, y: Self::Value) -> Self::Condition;

    /// The opposite of a condition.
    fn not(&mut self, condition: Self::Condition) -> Self::Condition;

    /// A condition as a guest boolean.
    #[track_caller]
    fn boolean(&mut self, condition: Self::Condition) -> Self::Value;

    // Integers. Operands fit in a value, so only a product can wrap.

    /// A constant.
    fn integer(&mut self, integer: i64) -> Self::Integer;

    /// The integer of a value that is known to be small.
    #[track_caller]
    fn untag(&mut self, value: Self::Value) -> Self::Integer;

    /// The value of an integer that is known to fit.
    #[track_caller]
    fn tag(&mut self, integer: Self::Integer) -> Self::Value;

    /// Whether an integer fits in a value.
    #[track_caller]
    fn fits_small(&mut self, integer: Self::Integer) -> Self::Condition;

    /// Whether `x * y` fits in a value.
    #[track_caller]
    fn product_fits(&mut self, x: Self::Integer, y: Self::Integer) -> Self::Condition;

    /// Lets compiled code count on the integer staying as narrow as it has been.
    #[track_caller]
    fn profile_range(&mut self, integer: Self::Integer, profile: &RangeProfile) -> Flow<Self, ()>;

    /// `x + y`
    #[track_caller]
    fn add(&mut self, x: Self::Integer, y: Self::Integer) -> Self::Integer;

    /// `x - y`
    #[track_caller]
    fn subtract(&mut self, x: Self::Integer, y: Self::Integer) -> Self::Integer;

    /// `x * y`, where [`Machine::product_fits`] is known to hold.
    #[track_caller]
    fn multiply(&mut self, x: Self::Integer, y: Self::Integer) -> Self::Integer;

    /// `x / y`, rounded toward zero, where `y` is known not to be zero.
    #[track_caller]
    fn divide(&mut self, x: Self::Integer, y: Self::Integer) -> Self::Integer;

    /// What [`Machine::divide`] leaves over, which has the sign of `x`.
    #[track_caller]
    #[inline(always)]
    fn remainder(&mut self, x: Self::Integer, y: Self::Integer) -> Self::Integer {
        let quotient = self.divide(x, y);
        let rounded = self.multiply(quotient, y);
        self.subtract(x, rounded)
    }

    /// `x & y`, `x | y` or `x ^ y`
    #[track_caller]
    fn bitwise(&mut self, operation: Bitwise, x: Self::Integer, y: Self::Integer) -> Self::Integer;

    /// `x >> count`, rounded down, where `count` is known to be from 0 to 63.
    #[track_caller]
    fn shift_right(&mut self, x: Self::Integer, count: Self::Integer) -> Self::Integer;

    /// `0 <= x < limit`, where `limit` is known not to be negative.
    #[track_caller]
    fn below(&mut self, x: Self::Integer, limit: Self::Integer) -> Self::Condition;

    /// `x < y`
    #[track_caller]
    fn less(&mut self, x: Self::Integer, y: Self::Integer) -> Self::Condition;

    /// `x == y`
    #[track_caller]
    fn equal(&mut self, x: Self::Integer, y: Self::Integer) -> Self::Condition;

    // Floats.

    /// A constant.
    fn float(&mut self, float: f64) -> Self::Float;

    /// The float of a value that is known to be one.
    #[track_caller]
    fn unbox_float(&mut self, value: Self::Value) -> Self::Float;

    /// The value of a float.
    #[track_caller]
    fn box_float(&mut self, float: Self::Float) -> Self::Value;

    /// The float that is nearest to an integer.
    #[track_caller]
    fn to_float(&mut self, x: Self::Integer) -> Self::Float;

    /// The whole part of a float, or the nearest of 64 bits, which may not fit. NaN gives 0.
    #[track_caller]
    fn to_integer(&mut self, x: Self::Float) -> Self::Integer;

    /// `x + y`, `x - y`, `x * y` or `x / y`
    #[track_caller]
    fn float_arithmetic(
        &mut self,
        operation: FloatArithmetic,
        x: Self::Float,
        y: Self::Float,
    ) -> Self::Float;

    /// A function of a float.
    #[track_caller]
    fn float_function(&mut self, function: FloatFunction, x: Self::Float) -> Self::Float;

    /// A comparison of two floats.
    #[track_caller]
    fn float_compare(
        &mut self,
        comparison: FloatComparison,
        x: Self::Float,
        y: Self::Float,
    ) -> Self::Condition;

    // Records and vectors. Each `record` and `vector` is known to be one.

    /// A new record. Members that get no value are null.
    #[track_caller]
    fn new_record(
        &mut self,
        shape: &Shape,
        members: impl IntoIterator<Item = Self::Value>,
    ) -> Self::Value;

    /// Reads a member. The record's shape is known to have one of that mutability in that slot.
    #[track_caller]
    fn load_member(&mut self, record: Self::Value, member: &Member) -> Self::Value;

    /// Writes such a member, as far as its mutability allows.
    #[track_caller]
    fn store_member(&mut self, record: Self::Value, member: &Member, value: Self::Value);

    /// A new vector of nulls, whose length is known to be small and not negative.
    #[track_caller]
    fn new_vector(&mut self, shape: &Shape, length: Self::Integer) -> Flow<Self>;

    /// A new vector of these values. Compiled code may get by without allocating a short one.
    #[track_caller]
    fn vector_of(
        &mut self,
        shape: &Shape,
        items: impl IntoIterator<Item = Self::Value>,
    ) -> Flow<Self>;

    /// How many items a vector has.
    #[track_caller]
    fn vector_length(&mut self, vector: Self::Value) -> Self::Integer;

    /// An item that is known to lie within the vector.
    #[track_caller]
    fn load_item(&mut self, vector: Self::Value, index: Self::Integer) -> Self::Value;

    /// Writes an item that is known to lie within the vector.
    #[track_caller]
    fn store_item(&mut self, vector: Self::Value, index: Self::Integer, value: Self::Value);

    // Objects. Each `object` is known to be one.

    /// A new object with no properties.
    #[track_caller]
    fn new_object(&mut self) -> Self::Value;

    /// Runs `hit` with what the cache holds for the object's shape. For a new shape the cache asks
    /// `look_up`. If that gives nothing, or the cache is full, `miss` runs.
    #[track_caller]
    fn by_shape<T>(
        &mut self,
        object: Self::Value,
        cache: &InlineCache<ShapeId, T>,
        look_up: impl FnOnce(&Engine, ShapeId) -> Option<T>,
        hit: impl Fn(&mut Self, &T) -> Flow<Self>,
        miss: impl FnOnce(&mut Self) -> Flow<Self>,
    ) -> Flow<Self>;

    /// Reads a field that the object's shape is known to have.
    #[track_caller]
    fn load_field(&mut self, object: Self::Value, field: &Field) -> Self::Value;

    /// Writes a field that the object's shape is known to have.
    #[track_caller]
    fn store_field(&mut self, object: Self::Value, field: &Field, value: Self::Value);

    /// Reads the field of this name, which the object's shape is known to have in this slot.
    #[track_caller]
    fn load_field_at(
        &mut self,
        object: Self::Value,
        name: &str,
        slot: Self::Integer,
    ) -> Self::Value;

    /// Writes such a field.
    #[track_caller]
    fn store_field_at(
        &mut self,
        object: Self::Value,
        name: &str,
        slot: Self::Integer,
        value: Self::Value,
    );

    /// Moves an object on to `grown`, from the shape before it, and writes the new field.
    #[track_caller]
    fn add_field(&mut self, object: Self::Value, grown: &Shape, value: Self::Value);

    /// The array of what an object holds under small integer keys.
    #[track_caller]
    fn elements(&mut self, object: Self::Value) -> Self::Elements;

    /// Whether the index lies within the array.
    #[track_caller]
    fn within(&mut self, elements: Self::Elements, index: Self::Integer) -> Self::Condition;

    /// An element that is known to lie within the array. It may be [`Value::ABSENT`].
    #[track_caller]
    fn load_element(&mut self, elements: Self::Elements, index: Self::Integer) -> Self::Value;

    /// Writes an element that is known to lie within the array.
    #[track_caller]
    fn store_element(&mut self, elements: Self::Elements, index: Self::Integer, value: Self::Value);

    /// Asserts that compiled code never allocates this object. If it would have to, the compilation
    /// fails and says where the object escapes. The interpreter does nothing.
    #[track_caller]
    fn ensure_virtualized(&mut self, object: Self::Value);
}
