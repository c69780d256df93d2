//! Values, shapes and the collector of the Seaglass runtime.
//!
//! A [`Value`] is one tagged word. Objects, records, vectors, floats, texts and big integers live
//! in cells of a [`Heap`], which never moves them.
//! The collector finds its roots by scanning the native stack and the
//! registers, so interpreter code and compiled code can hold values in plain locals.
//!
//! That leaves one rule for callers: **a value that is kept anywhere else, such as in a `Vec` or a
//! `Box`, must be held by a [`Root`] or in [`Slots`]**, and belongs to the heap that made it.

#![expect(unsafe_code, reason = "this crate manages raw memory behind a safe interface")]

mod array;
mod block;
mod boxes;
mod cell;
mod collector;
mod heap;
mod integer;
mod key_cache;
pub mod layout;
mod limits;
mod magnitude;
mod marker;
mod member;
mod name;
mod native_stack;
mod object;
mod owners;
mod pacing;
mod property;
mod record;
mod root_tables;
mod roots;
mod rope;
mod shape;
mod shape_id;
mod shaping;
mod space;
mod table;
mod text;
mod value;
mod vector;
mod wide;

pub use array::Array;
pub use dashu_int::IBig as BigInteger;
pub use heap::{Heap, HeapOptions};
pub use limits::Exhausted;
pub use member::{Member, Mutability};
pub use name::Key;
pub use native_stack::stack_pointer;
pub use object::Object;
pub use record::Record;
pub use roots::{Root, SharedRoot, Slots};
pub use shape::{Field, Shape};
pub use shape_id::{Family, ShapeId};
pub use value::{Kinds, Value};
pub use vector::Vector;
pub use wide::IntegerOperation;

#[cfg(test)]
mod tests;
