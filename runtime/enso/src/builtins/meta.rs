//! What works on any value: equality, order, types, the fields of atoms, holes and panics.

use seaglass_engine::{GuestError, Kinds, Record, Value};

use super::{Answer, Context, Stop, numbers};
use crate::program::{ConstructorId, Form, Role, TypeId};
use crate::world::{Sort, family, is_error};

/// How many parts are compared here. The library compares what is larger, or lazy.
const MOST_COMPARED: usize = 24;

fn no_errors(values: [Value; 2]) -> Answer<()> {
    values
        .into_iter()
        .find(|&value| is_error(value))
        .map_or(Ok(()), |error| Err(Stop::DataflowError(error)))
}

/// `Nothing` if both have the same constructor or length, and their parts have to decide.
pub(super) fn equal(cx: Context<'_>, both: [Value; 2]) -> Answer {
    no_errors(both)?;
    let mut budget = MOST_COMPARED;
    Ok(equal_within(cx, both, &mut budget)?.map_or(Value::NULL, Value::boolean))
}

pub(super) fn unequal(cx: Context<'_>, both: [Value; 2]) -> Answer {
    Ok(Value::boolean(equal(cx, both)? == Value::FALSE))
}

fn equal_within(
    cx: Context<'_>,
    both @ [left, right]: [Value; 2],
    budget: &mut usize,
) -> Answer<Option<bool>> {
    if let Some(order) = numbers::order(cx, both) {
        return Ok(Some(order.is_some_and(|order| order.is_eq())));
    }
    if both.iter().any(|&each| each.is_family(family::THUNK) || is_error(each)) {
        return Ok(None);
    }
    let has_parts = left.is_family(family::ATOM) || left.as_vector().is_some();
    if left == right || !has_parts {
        return Ok(Some(are_the_same(cx, both)?));
    }
    if left.shape() != right.shape() || parts_in(left) != parts_in(right) {
        return Ok(Some(false));
    }
    for index in 0..parts_in(left) {
        let Some(rest) = budget.checked_sub(1) else { return Ok(None) };
        *budget = rest;
        match equal_within(cx, both.map(|whole| stored_part(whole, index)), budget)? {
            Some(true) => {}
            other => return Ok(other),
        }
    }
    Ok(Some(true))
}

/// Texts and numbers have no identity, and so are the same if their type and content are.
fn are_the_same(cx: Context<'_>, [left, right]: [Value; 2]) -> Result<bool, GuestError> {
    let heap = cx.heap;
    Ok(match (left.kind(), right.kind()) {
        (Kinds::TEXT, Kinds::TEXT) => heap.texts_equal(left, right)?,
        (Kinds::BIG, Kinds::BIG) => {
            heap.compare_integers(left, right).is_some_and(|order| order.is_eq())
        }
        _ => match left.as_float().zip(right.as_float()) {
            Some((left, right)) => left == right || left.is_nan() && right.is_nan(),
            None => left == right || left.shape() == right.shape() && is_bare_constructor(cx, left),
        },
    })
}

/// Each mention of a constructor makes a new function, which holds nothing until it has an argument.
fn is_bare_constructor(cx: Context<'_>, value: Value) -> bool {
    value.is_family(family::FUNCTION)
        && matches!(cx.world().sort_of(value), Sort::Function(schema)
            if schema.shape.members().is_empty() && matches!(*schema.code.body.kind, Form::Instantiate(_)))
}

pub(super) fn is_same_object(cx: Context<'_>, both: [Value; 2]) -> Answer {
    Ok(Value::boolean(are_the_same(cx, both)?))
}

/// -1, 0 or 1, or `Nothing` unless both are numbers, texts or Booleans.
pub(super) fn order(cx: Context<'_>, both @ [left, right]: [Value; 2]) -> Answer {
    no_errors(both)?;
    let order = match (left.kind(), right.kind()) {
        (Kinds::TEXT, Kinds::TEXT) => {
            Some(cx.text(left)?.encode_utf16().cmp(cx.text(right)?.encode_utf16()))
        }
        (Kinds::BOOLEAN, Kinds::BOOLEAN) => {
            Some((left == Value::TRUE).cmp(&(right == Value::TRUE)))
        }
        _ => numbers::order(cx, both).flatten(),
    };
    Ok(order.map_or(Value::NULL, |order| Value::wrapping_small(order as i64)))
}

pub(super) fn plain_text(cx: Context<'_>, [value]: [Value; 1]) -> Answer {
    match value.as_small() {
        Some(integer) => Ok(cx.heap.new_decimal_text(integer)?),
        None => cx.new_text(&match cx.world().sort_of(value) {
            Sort::Function(schema) => cx.world().function_text(cx.engine, value, &schema),
            _ => cx.world().describe(cx.engine, value),
        }),
    }
}

/// The names of the parameters that keep a function from running. Any other value has none.
pub(super) fn lacking_arguments(cx: Context<'_>, [value]: [Value; 1]) -> Answer {
    let sort = cx.world().sort_of(value);
    let lacking: Vec<_> = match &sort {
        Sort::Function(schema) if !matches!(schema.code.role, Role::Autoscope(_)) => {
            schema.lacking().collect()
        }
        _ => Vec::new(),
    };
    cx.new_vector(lacking.len(), lacking.iter().map(|formal| cx.new_text(&formal.name)))
}

pub(super) fn is_a(cx: Context<'_>, [value, expected]: [Value; 2]) -> Answer {
    let world = cx.world();
    if let Sort::Eigentype(id) = world.sort_of(expected) {
        return Ok(Value::boolean(world.as_type(value) == Some(id)));
    }
    let mut lineage = world.type_of(&world.sort_of(value)).lineage();
    Ok(Value::boolean(
        world.as_type(expected).is_some_and(|expected| lineage.any(|id| id == expected)),
    ))
}

pub(super) fn type_of(cx: Context<'_>, [value]: [Value; 1]) -> Answer {
    let world = cx.world();
    match world.sort_of(value) {
        Sort::Type(id) if !world.program.is_singleton(id) => Ok(world.eigentype(cx.engine, id)?),
        Sort::Eigentype(_) => Ok(value),
        Sort::Instance(TypeId::HOLE) => Err(cx.error("Uninitialized_State", &[value])),
        sort => Ok(world.type_value(world.type_of(&sort))),
    }
}

pub(super) fn type_name(cx: Context<'_>, [value]: [Value; 1]) -> Answer {
    cx.new_text(&cx.world().type_name(value))
}

/// Whether the value is an atom, and `function` is its constructor.
pub(super) fn is_made_by(cx: Context<'_>, both: [Value; 2]) -> Answer {
    Ok(Value::boolean(match both.map(|each| cx.world().sort_of(each)) {
        [Sort::Atom(id), Sort::Function(schema)] => {
            matches!(*schema.code.body.kind, Form::Instantiate(made) if made == id)
        }
        _ => false,
    }))
}

fn as_atom(cx: Context<'_>, value: Value) -> Option<(ConstructorId, Record)> {
    if let Sort::Atom(id) = cx.world().sort_of(value) {
        Some((id, value.as_record()?))
    } else {
        None
    }
}

/// `Nothing` for what is no atom.
pub(super) fn constructor_name(cx: Context<'_>, [value]: [Value; 1]) -> Answer {
    as_atom(cx, value).map_or(Ok(Value::NULL), |(id, _)| cx.new_text(&cx.world().shown_name(id)))
}

/// How many fields an atom has, or items a vector.
fn parts_in(whole: Value) -> usize {
    let fields = whole.as_record().filter(|_| whole.is_family(family::ATOM)).map(Record::length);
    fields.or(whole.as_vector().map(|vector| vector.length())).unwrap_or(0)
}

fn stored_part(whole: Value, index: usize) -> Value {
    let item = || whole.as_vector().map(|vector| vector.get(index));
    whole.as_record().map(|record| record.get(index)).or_else(item).unwrap_or(Value::NULL)
}

pub(super) fn part_count(_: Context<'_>, [whole]: [Value; 1]) -> Answer {
    Ok(Value::wrapping_small(parts_in(whole) as i64))
}

fn part_index(cx: Context<'_>, whole: Value, index: Value) -> Answer<usize> {
    let within = usize::try_from(cx.count(index)?).ok().filter(|&index| index < parts_in(whole));
    within.ok_or_else(|| {
        cx.error("Index_Out_Of_Bounds", &[index, Value::wrapping_small(parts_in(whole) as i64)])
    })
}

/// A lazy field is evaluated.
pub(super) fn part(cx: Context<'_>, [whole, index]: [Value; 2]) -> Answer {
    let index = part_index(cx, whole, index)?;
    let stored = stored_part(whole, index);
    let pending = as_atom(cx, whole).filter(|_| stored.is_family(family::THUNK));
    match pending.and_then(|(id, _)| cx.world().program.field(id, index).evaluator.as_ref()) {
        Some(code) => Ok(cx.engine.call(cx.world().function(cx.engine, code), &[whole, stored])?),
        None => Ok(stored),
    }
}

pub(super) fn new_hole(cx: Context<'_>, []: [Value; 0]) -> Answer {
    if !cx.world().program.has_holes.get() {
        let message = "`Meta.atom_with_hole` only works in a program that mentions it.";
        return Err(GuestError::new(message).into());
    }
    Ok(cx.heap.new_record(&cx.world().hole_shape, []).value())
}

/// The index of the one field that holds the hole, or `Nothing`.
pub(super) fn find_hole(_: Context<'_>, [atom, hole]: [Value; 2]) -> Answer {
    let fields = if atom.is_family(family::ATOM) { parts_in(atom) } else { 0 };
    let mut holding = (0..fields).filter(|&index| stored_part(atom, index) == hole);
    Ok(match [holding.next(), holding.next()] {
        [Some(index), None] => Value::wrapping_small(index as i64),
        _ => Value::NULL,
    })
}

pub(super) fn fill_hole(cx: Context<'_>, [atom, index, hole, value]: [Value; 4]) -> Answer {
    let (world, index) = (cx.world(), part_index(cx, atom, index)?);
    let is_open =
        |record: Record| record.get(index) == hole && hole.shape() == Some(world.hole_shape.id());
    if let Some((id, record)) = as_atom(cx, atom).filter(|&(_, record)| is_open(record)) {
        let check = cx.world().program.field(id, index).variable.check.as_ref();
        let checked = check.map_or(Ok(value), |check| world.coerce(cx.engine, value, check))?;
        // The check may have run an autoscoped constructor, and that may have filled the hole.
        if is_open(record) {
            record.set(index, checked);
        }
    }
    Ok(value)
}

pub(super) fn throw(cx: Context<'_>, [payload]: [Value; 1]) -> Answer {
    Err(cx.world().panic(cx.engine, payload).into())
}

/// Throws what was caught, with the stack that it had then.
pub(super) fn throw_again(cx: Context<'_>, [origin]: [Value; 1]) -> Answer {
    let caught = cx.heap.with_host(origin, GuestError::clone);
    Err(caught.unwrap_or_else(|| cx.world().panic(cx.engine, origin)).into())
}
