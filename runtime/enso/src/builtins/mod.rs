//! The parts of the library that are plain Rust, which the compiler calls and does not look into.
//!
//! The library names one with `@Builtin_Method`. Those that compiled code should see through are
//! in `nodes/primitives`, and call some of these for their rare cases.

mod context;
mod meta;
mod numbers;
mod process;
mod text;
mod vectors;

use seaglass_engine::IntegerOperation::{Add, Multiply, Subtract};
use seaglass_engine::{Effects, Flow, Kinds, Machine, RuntimeFunction, SlowPath};

use self::context::{Answer, Context, Stop};

/// A builtin, by its number of parameters.
#[derive(Clone, Copy)]
pub(crate) enum Rust {
    Of0(&'static RuntimeFunction<0>),
    Of1(&'static RuntimeFunction<1>),
    Of2(&'static RuntimeFunction<2>),
    Of3(&'static RuntimeFunction<3>),
    Of4(&'static RuntimeFunction<4>),
}

macro_rules! function {
    ($name:literal, $effects:ident, $run:expr) => {
        RuntimeFunction::new($name, Effects::$effects, Kinds::PRESENT, |engine, operands| {
            Context::run(engine, operands, $run)
        })
    };
}

/// Makes a function that finds these by name.
macro_rules! table {
    ($(#[$doc:meta])* $finder:ident: $($name:literal $arity:ident $effects:ident $run:expr;)+) => {
        $(#[$doc])*
        pub(crate) fn $finder(name: &str) -> Option<Rust> {
            match name {
                $($name => Some(table!(@one $arity function!($name, $effects, $run))),)+
                _ => None,
            }
        }
    };
    (@one Of0 $function:expr) => { Rust::Of0({ static IT: RuntimeFunction<0> = $function; &IT }) };
    (@one Of1 $function:expr) => { Rust::Of1({ static IT: RuntimeFunction<1> = $function; &IT }) };
    (@one Of2 $function:expr) => { Rust::Of2({ static IT: RuntimeFunction<2> = $function; &IT }) };
    (@one Of3 $function:expr) => { Rust::Of3({ static IT: RuntimeFunction<3> = $function; &IT }) };
    (@one Of4 $function:expr) => { Rust::Of4({ static IT: RuntimeFunction<4> = $function; &IT }) };
}

table! {
    /// Those that reach outside the program, so that a value which came of one is never reused.
    with_effect:
    "IO.print" Of1 Writes process::print;
    "IO.print_err" Of1 Writes process::print_err;
    "System.nano_time" Of0 Writes process::nano_time;
    "System.milliseconds" Of0 Writes process::milliseconds;
    "System.exit" Of1 Writes process::exit;
}

table! {
    /// The others.
    without_effect:
    "Number.+" Of2 Pure |cx, both| numbers::arithmetic(cx, both, Add, |x, y| x + y);
    "Number.-" Of2 Pure |cx, both| numbers::arithmetic(cx, both, Subtract, |x, y| x - y);
    "Number.*" Of2 Pure |cx, both| numbers::arithmetic(cx, both, Multiply, |x, y| x * y);
    "Number./" Of2 Pure numbers::divide;
    "Number.%" Of2 Pure numbers::remainder;
    "Number.^" Of2 Pure numbers::power;
    "Number.<" Of2 Pure |cx, both| numbers::compare(cx, both, std::cmp::Ordering::is_lt);
    "Number.<=" Of2 Pure |cx, both| numbers::compare(cx, both, std::cmp::Ordering::is_le);
    "Number.>" Of2 Pure |cx, both| numbers::compare(cx, both, std::cmp::Ordering::is_gt);
    "Number.>=" Of2 Pure |cx, both| numbers::compare(cx, both, std::cmp::Ordering::is_ge);
    "Number.==" Of2 Pure meta::equal;
    "Number.!=" Of2 Pure meta::unequal;
    "Number.to_float" Of1 Pure |cx, x| numbers::on_float(cx, x, |x| x);
    "Number.sqrt" Of1 Pure |cx, x| numbers::on_float(cx, x, f64::sqrt);
    "Number.exp" Of1 Pure |cx, x| numbers::on_float(cx, x, f64::exp);
    "Number.ln" Of1 Pure |cx, x| numbers::on_float(cx, x, f64::ln);
    "Number.sin" Of1 Pure |cx, x| numbers::on_float(cx, x, f64::sin);
    "Number.cos" Of1 Pure |cx, x| numbers::on_float(cx, x, f64::cos);
    "Number.tan" Of1 Pure |cx, x| numbers::on_float(cx, x, f64::tan);
    "Number.asin" Of1 Pure |cx, x| numbers::on_float(cx, x, f64::asin);
    "Number.acos" Of1 Pure |cx, x| numbers::on_float(cx, x, f64::acos);
    "Number.atan" Of1 Pure |cx, x| numbers::on_float(cx, x, f64::atan);
    "Float.negate" Of1 Pure |cx, x| numbers::on_float(cx, x, |x| -x);
    "Float.abs" Of1 Pure |cx, x| numbers::on_float(cx, x, f64::abs);
    "Float.floor" Of1 Pure |cx, x| numbers::to_integer(cx, x, f64::floor);
    "Float.ceil" Of1 Pure |cx, x| numbers::to_integer(cx, x, f64::ceil);
    "Float.truncate" Of1 Pure |cx, x| numbers::to_integer(cx, x, f64::trunc);
    "Float.parse" Of1 Pure numbers::parse_float;
    "Integer.div" Of2 Pure numbers::quotient;
    "Integer.bit_and" Of2 Pure |cx, both| numbers::on_integers(cx, both, |x, y| x & y);
    "Integer.bit_or" Of2 Pure |cx, both| numbers::on_integers(cx, both, |x, y| x | y);
    "Integer.bit_xor" Of2 Pure |cx, both| numbers::on_integers(cx, both, |x, y| x ^ y);
    "Integer.bit_shift" Of2 Pure numbers::shift;
    "Integer.parse" Of2 Pure numbers::parse_integer;

    "Text.+" Of2 Pure text::join;
    "Text.length" Of1 Pure text::length;
    "Text.slice" Of3 Pure text::slice;
    "Text.words" Of1 Pure text::words;
    "Text.characters" Of1 Pure text::characters;
    "Text.split" Of2 Pure text::split;
    "Text.replace" Of3 Pure text::replace;
    "Text.contains" Of2 Pure |cx, both| text::test(cx, both, text::contains);
    "Text.starts_with" Of2 Pure |cx, both| text::test(cx, both, text::starts_with);
    "Text.ends_with" Of2 Pure |cx, both| text::test(cx, both, text::ends_with);
    "Text.reverse" Of1 Pure |cx, text| text::change(cx, text, text::reversed);
    "Text.trim" Of1 Pure |cx, text| text::change(cx, text, |text| text.trim().to_owned());
    "Text.upper" Of1 Pure |cx, text| text::change(cx, text, str::to_uppercase);
    "Text.lower" Of1 Pure |cx, text| text::change(cx, text, str::to_lowercase);
    "Text.quoted" Of1 Pure |cx, text| text::change(cx, text, crate::world::quoted);

    "Vector.at" Of2 Pure vectors::at;
    "Vector.slice" Of3 Pure vectors::slice;
    "Vector.+" Of2 Pure vectors::join;

    "Any.compare_briefly" Of2 Pure meta::equal;
    "Any.order" Of2 Pure meta::order;
    "Any.plain_text" Of1 Pure meta::plain_text;
    "Meta.is_same_object" Of2 Pure meta::is_same_object;
    "Meta.is_a" Of2 Pure meta::is_a;
    "Meta.type_of" Of1 Pure meta::type_of;
    "Meta.type_name" Of1 Pure meta::type_name;
    "Meta.is_made_by" Of2 Pure meta::is_made_by;
    "Function.lacking" Of1 Pure meta::lacking_arguments;
    "Atom.name" Of1 Pure meta::constructor_name;
    "Atom.part_count" Of1 Pure meta::part_count;
    "Atom.part" Of2 Reenters meta::part;
    "Hole.new" Of0 Writes meta::new_hole;
    "Hole.find" Of2 Pure meta::find_hole;
    "Hole.fill" Of4 Reenters meta::fill_hole;
    "Panic.throw" Of1 Pure meta::throw;
    "Panic.throw_again" Of1 Pure meta::throw_again;
}

impl Rust {
    /// Calls it with as many of the operands as it takes.
    #[track_caller]
    pub(crate) fn call<M: Machine>(
        self,
        m: &mut M,
        operand: impl Fn(usize) -> M::Value,
    ) -> Flow<M> {
        match self {
            Self::Of0(function) => m.call_runtime(function, []),
            Self::Of1(function) => m.call_runtime(function, std::array::from_fn(operand)),
            Self::Of2(function) => m.call_runtime(function, std::array::from_fn(operand)),
            Self::Of3(function) => m.call_runtime(function, std::array::from_fn(operand)),
            Self::Of4(function) => m.call_runtime(function, std::array::from_fn(operand)),
        }
    }

    /// Likewise, in the place of a faster way. Dumps say why.
    #[track_caller]
    pub(crate) fn call_slowly<M: Machine>(
        self,
        m: &mut M,
        why: SlowPath,
        operand: impl Fn(usize) -> M::Value,
    ) -> Flow<M> {
        match self {
            Self::Of1(function) => m.call_slow_path(why, function, std::array::from_fn(operand)),
            Self::Of2(function) => m.call_slow_path(why, function, std::array::from_fn(operand)),
            _ => self.call(m, operand),
        }
    }

    /// One that the interpreter counts on.
    pub(crate) fn named(name: &str) -> Self {
        without_effect(name).unwrap_or_else(|| panic!("there is no builtin {name}"))
    }
}
