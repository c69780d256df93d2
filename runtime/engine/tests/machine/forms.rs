//! One node for every form. An operand of the wrong sort gives 0, so any program means something.

use std::cell::Cell;
use std::fmt::Write;
use std::rc::Rc;

use seaglass_engine::{
    Bitwise, BranchProfile, CallKind, CallSite, Child, Class, Description, Effects, Engine, Exit,
    FloatArithmetic, FloatComparison, FloatFunction, Flow, GuestError, Kinds, Loop, Machine,
    Member, Node, RuntimeFunction, Shape, Span, Switch, Tags, TreeBuilder, Value,
};

use crate::language::{Bare, CLOSURES};

const ZERO: Value = Value::wrapping_small(0);
const BREAK: Exit = Exit(0);

static PRINT: RuntimeFunction<1> =
    RuntimeFunction::new("print", Effects::Writes, Kinds::PRESENT, |engine, [value]| {
        let language = engine.language_as::<Bare>();
        _ = writeln!(language.output.borrow_mut(), "{}", engine.language().display(engine, value));
        Ok(value)
    });

/// Null for what cannot be called.
static CODE_OF: RuntimeFunction<1> =
    RuntimeFunction::new("codeOf", Effects::Pure, Kinds::PRESENT, |engine, [callee]| {
        Ok(code_of(engine, Class::of(callee)).unwrap_or(Value::NULL))
    });

fn code_of(engine: &Engine, class: Class) -> Option<Value> {
    match class {
        Class::Constant(function) => Some(function),
        Class::Shape(shape) => {
            engine.language_as::<Bare>().code_of_closures.borrow().get(&shape).copied()
        }
        _ => None,
    }
}

pub(crate) struct Shapes {
    pub(crate) pair: Shape,
    pub(crate) cell: Shape,
    pub(crate) vector: Shape,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Constant(Value),
    Float(f64),
    Local(usize),
    Captured(Member),
    Closure(Shape),
    /// `(let x value body)`
    Let(usize),
    /// `(try x body handler)`
    Try(usize),
    /// `(loop x first next)` goes on for as long as `next` is a pair, with `x` as that pair.
    Loop(usize),
    Round(usize),
    Other(Rc<str>),
}

pub(crate) struct Form {
    kind: Kind,
    children: Vec<Child>,
    rounds: Option<Loop>,
    shapes: Rc<Shapes>,
    profiles: [BranchProfile; 6],
    callees: Switch<(Value, CallSite)>,
    /// Whether each class is that of a closure.
    classes: Switch<bool>,
    indirect: CallSite,
    calling: (Span, CallKind),
}

impl Form {
    pub(crate) fn new(
        builder: &mut TreeBuilder<'_>,
        kind: Kind,
        mut children: Vec<Child>,
        span: Span,
        shapes: &Rc<Shapes>,
    ) -> Self {
        let rounds = if let Kind::Loop(slot) = kind {
            let round = Self::new(builder, Kind::Round(slot), children.split_off(1), span, shapes);
            Some(Loop::new(builder.child(round, span, Tags::empty())))
        } else {
            None
        };
        let call = match &kind {
            Kind::Other(name) if **name == *"tail" => CallKind::Tail,
            Kind::Other(name) if **name == *"last" => CallKind::Last,
            _ => CallKind::Inner,
        };
        let (shapes, callees, indirect) =
            (Rc::clone(shapes), Switch::with_limit(2), CallSite::of_kind(span, call));
        Self {
            kind,
            children,
            rounds,
            shapes,
            profiles: Default::default(),
            callees,
            classes: Switch::with_limit(3).sharing(bool::eq),
            indirect,
            calling: (span, call),
        }
    }

    fn zero_unless<M: Machine>(
        &self,
        m: &mut M,
        profile: usize,
        holds: M::Condition,
        then: impl FnOnce(&mut M) -> Flow<M>,
    ) -> Flow<M> {
        m.specialize(holds, &self.profiles[profile], then, |m| Ok(m.constant(ZERO)))
    }

    fn with_shape<M: Machine>(
        &self,
        m: &mut M,
        value: M::Value,
        shape: &Shape,
        then: impl FnOnce(&mut M) -> Flow<M>,
    ) -> Flow<M> {
        let holds = m.has_shape(value, shape);
        self.zero_unless(m, 0, holds, then)
    }

    fn bind<M: Machine>(&self, m: &mut M, slot: usize, value: M::Value) -> Flow<M> {
        m.write_local(slot, value);
        let result = m.execute(&self.children[1])?;
        m.clear_local(slot);
        Ok(result)
    }

    fn as_float<M: Machine>(
        &self,
        m: &mut M,
        value: M::Value,
        profile: usize,
    ) -> Flow<M, M::Float> {
        let is_float = m.is_float(value);
        let convert = |m: &mut M| {
            let is_small = m.is_kind(value, Kinds::SMALL);
            let small = self.zero_unless(m, profile + 1, is_small, |_| Ok(value))?;
            let integer = m.untag(small);
            let float = m.to_float(integer);
            Ok(m.box_float(float))
        };
        let boxed = m.specialize(is_float, &self.profiles[profile], |_| Ok(value), convert)?;
        Ok(m.unbox_float(boxed))
    }

    fn arithmetic<M: Machine>(&self, m: &mut M, name: &str, [x, y]: [M::Value; 2]) -> Flow<M> {
        let on_integers = |m: &mut M| {
            let (x, y, three) = (m.untag(x), m.untag(y), m.integer(3));
            let result = match name {
                "<" => return Ok(m.less(x, y)).map(|less| m.boolean(less)),
                "+" => m.add(x, y),
                "-" => m.subtract(x, y),
                "^" => m.bitwise(Bitwise::Xor, x, y),
                "%" => m.remainder(x, three),
                _ => m.shift_right(x, three),
            };
            let fits = m.fits_small(result);
            self.zero_unless(m, 1, fits, |m| Ok(m.tag(result)))
        };
        let on_floats = |m: &mut M| {
            let (x, y) = (self.as_float(m, x, 2)?, self.as_float(m, y, 4)?);
            let result = match name {
                "<" => {
                    return Ok(m.float_compare(FloatComparison::Less, x, y))
                        .map(|less| m.boolean(less));
                }
                "+" => m.float_arithmetic(FloatArithmetic::Add, x, y),
                "-" => m.float_arithmetic(FloatArithmetic::Subtract, x, y),
                "^" => m.float_arithmetic(FloatArithmetic::Divide, x, y),
                "%" => m.float_function(FloatFunction::Floor, x),
                _ => {
                    let whole = m.to_integer(x);
                    let fits = m.fits_small(whole);
                    return self.zero_unless(m, 1, fits, |m| Ok(m.tag(whole)));
                }
            };
            Ok(m.box_float(result))
        };
        let both_small = m.both_small(x, y);
        m.specialize(both_small, &self.profiles[0], on_integers, on_floats)
    }

    fn call<M: Machine>(&self, m: &mut M, row: &[Cell<M::Value>]) -> Flow<M> {
        let (callee, (span, kind)) = (row[0].get(), self.calling);
        let look_up =
            |engine: &Engine, class| Some((code_of(engine, class)?, CallSite::of_kind(span, kind)));
        let hit = |m: &mut M, (code, site): &(Value, CallSite)| {
            let code = m.constant(*code);
            m.call_with(site, code, row.iter().map(Cell::get))
        };
        m.switch(callee, &self.callees, look_up, hit, |m| {
            let code = m.call_runtime(&CODE_OF, [callee])?;
            let is_code = m.is_kind(code, Kinds::FUNCTION);
            self.zero_unless(m, 0, is_code, |m| {
                m.call_with(&self.indirect, code, row.iter().map(Cell::get))
            })
        })
    }

    /// Reads an item. With a value, it then writes that.
    fn item<M: Machine>(
        &self,
        m: &mut M,
        vector: M::Value,
        index: M::Value,
        new: Option<M::Value>,
    ) -> Flow<M> {
        let is_small = m.is_kind(index, Kinds::SMALL);
        self.zero_unless(m, 1, is_small, |m| {
            let (index, length) = (m.untag(index), m.vector_length(vector));
            let is_within = m.below(index, length);
            self.zero_unless(m, 2, is_within, |m| {
                let old = m.load_item(vector, index);
                new.into_iter().for_each(|new| m.store_item(vector, index, new));
                Ok(old)
            })
        })
    }

    fn strict<M: Machine>(&self, m: &mut M, name: &str, row: &[Cell<M::Value>]) -> Flow<M> {
        let (Shapes { pair, cell, vector }, all) = (&*self.shapes, row.iter().map(Cell::get));
        let (x, last) = (row[0].get(), row[row.len() - 1].get());
        match name {
            "do" => Ok(last),
            "call" | "last" | "tail" => self.call(m, row),
            "print" => m.call_runtime(&PRINT, [x]),
            "throw" => m.fail([x], |engine, [x]| GuestError::thrown(engine, x, "thrown")),
            "pair" => Ok(m.new_record(pair, all)),
            "cell" => Ok(m.new_record(cell, all)),
            "vector" => m.vector_of(vector, all),
            "first" => self.with_shape(m, x, pair, |m| Ok(m.load_member(x, pair.member(0)))),
            "rest" => self.with_shape(m, x, pair, |m| Ok(m.load_member(x, pair.member(1)))),
            "get" => self.with_shape(m, x, cell, |m| Ok(m.load_member(x, cell.member(0)))),
            "at" => self.with_shape(m, x, vector, |m| self.item(m, x, last, None)),
            "put" => self.with_shape(m, x, vector, |m| self.item(m, x, row[1].get(), Some(last))),
            "is-closure" => {
                let is_closure =
                    |class| matches!(class, Class::Shape(shape) if shape.family() == CLOSURES);
                let hit =
                    |m: &mut M, is_closure: &bool| Ok(m.constant(Value::boolean(*is_closure)));
                m.switch(
                    x,
                    &self.classes,
                    |_, class| Some(is_closure(class)),
                    hit,
                    |m| Ok(m.is_family(x, CLOSURES)).map(|is_closure| m.boolean(is_closure)),
                )
            }
            "same" => {
                let is_float = m.is_float(x);
                let has_identity = m.not(is_float);
                self.zero_unless(m, 0, has_identity, |m| {
                    Ok(m.identical(x, last)).map(|same| m.boolean(same))
                })
            }
            _ => self.arithmetic(m, name, [x, last]),
        }
    }

    /// `(swap cell new)` has an effect before its second child, and more after it.
    fn swap<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let (cell, content) = (m.execute(&self.children[0])?, self.shapes.cell.member(0));
        self.with_shape(m, cell, &self.shapes.cell, |m| {
            let (old, zero) = (m.load_member(cell, content), m.constant(ZERO));
            m.store_member(cell, content, zero);
            let new = m.execute(&self.children[1])?;
            m.store_member(cell, content, new);
            let is_small = m.is_kind(new, Kinds::SMALL);
            m.branch(is_small, &self.profiles[1], |_| Ok(old), |_| Ok(old))
        })
    }
}

impl Node for Form {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let children = &self.children;
        match &self.kind {
            Kind::Constant(value) => Ok(m.constant(*value)),
            Kind::Float(float) => Ok(m.float(*float)).map(|float| m.box_float(float)),
            Kind::Local(slot) => Ok(m.read_local(*slot)),
            Kind::Captured(member) => {
                Ok(m.read_local(0)).map(|closure| m.load_member(closure, member))
            }
            Kind::Let(slot) => m.execute(&children[0]).and_then(|value| self.bind(m, *slot, value)),
            Kind::Try(slot) => {
                let select = |engine: &Engine, error: GuestError, []: [Value; 0]| {
                    error.payload(engine).ok_or(error)
                };
                m.catch_error(
                    |m| m.execute(&children[0]),
                    [],
                    select,
                    |m, caught| self.bind(m, *slot, caught),
                )
            }
            Kind::Loop(slot) => {
                let first = m.execute(&children[0])?;
                m.write_local(*slot, first);
                m.catch(BREAK, |m| m.repeat(self.rounds.as_ref().unwrap()))
            }
            Kind::Round(slot) => {
                let next = m.execute(&children[0])?;
                m.write_local(*slot, next);
                let goes_on = m.has_shape(next, &self.shapes.pair);
                m.branch(goes_on, &self.profiles[0], |_| Ok(next), |m| m.leave(BREAK, next))
            }
            Kind::Other(name) if **name == *"swap" => self.swap(m),
            Kind::Other(name) if **name == *"if" => {
                let (condition, yes) = (m.execute(&children[0])?, m.constant(Value::TRUE));
                let holds = m.identical(condition, yes);
                let holds = m.boolean(holds);
                m.choose(
                    holds,
                    &self.profiles[0],
                    |m| m.execute(&children[1]),
                    |m| m.execute(&children[2]),
                )
            }
            kind => m.with_row(children.len(), |m, row| {
                for (place, child) in row.iter().zip(children) {
                    place.set(m.execute(child)?);
                }
                match kind {
                    Kind::Closure(shape) => Ok(m.new_record(shape, row.iter().map(Cell::get))),
                    Kind::Other(name) => self.strict(m, name, row),
                    _ => unreachable!("the other forms are not strict"),
                }
            }),
        }
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.children("children", &self.children).switch("callees", &self.callees);
        self.rounds.iter().for_each(|rounds| _ = description.child("round", rounds.round()));
    }
}
