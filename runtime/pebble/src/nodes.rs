//! What each construct means. This one definition is interpreted, compiled and deoptimised.

use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;

use seaglass_engine::{
    BranchProfile, CallSite, Child, Description, Effects, Family, Flow, GuestError, Kinds, Machine,
    Member, Node, Root, RuntimeFunction, Shape, Value,
};

/// A closure is a record: its code, and then the values that it has captured.
pub(crate) const CLOSURES: Family = Family::new(0);
/// Each function gets its own closure as a hidden first parameter.
pub(crate) const OWN_CLOSURE: usize = 0;

#[derive(Clone)]
pub(crate) enum Leaf {
    Constant(Rc<Root>),
    Local(usize),
    Captured(Member),
}

impl Node for Leaf {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        Ok(match self {
            Self::Constant(root) => m.constant(root.get()),
            Self::Local(slot) => m.read_local(*slot),
            Self::Captured(member) => {
                let closure = m.read_local(OWN_CLOSURE);
                m.load_member(closure, member)
            }
        })
    }

    fn describe<'node>(&'node self, _: &mut Description<'node>) {}
}

pub(crate) struct If(pub(crate) Vec<Child>, pub(crate) BranchProfile);

impl Node for If {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let Self(parts, profile) = self;
        let (condition, no) = (m.execute(&parts[0])?, m.constant(Value::FALSE));
        let is_false = m.identical(condition, no);
        m.branch(is_false, profile, |m| m.execute(&parts[2]), |m| m.execute(&parts[1]))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.children("parts", &self.0).branch("isFalse", &self.1);
    }
}

/// `+`, `-`, `*` or `<`, and its operands.
pub(crate) struct Operator(pub(crate) char, pub(crate) Vec<Child>);

impl Node for Operator {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let Self(symbol, operands) = self;
        let (left, right) = (m.execute(&operands[0])?, m.execute(&operands[1])?);
        let are_integers = m.both_small(left, right);
        m.require(are_integers, [], |_, []| GuestError::new("only integers can be operands"))?;
        let (x, y) = (m.untag(left), m.untag(right));
        let too_large = |_: &_, []: [Value; 0]| GuestError::new("the result is too large");
        let result = match symbol {
            '+' => m.add(x, y),
            '-' => m.subtract(x, y),
            '*' => {
                let fits = m.product_fits(x, y);
                m.require(fits, [], too_large)?;
                m.multiply(x, y)
            }
            _ => return Ok(m.less(x, y)).map(|is_less| m.boolean(is_less)),
        };
        let fits = m.fits_small(result);
        m.require(fits, [], too_large)?;
        Ok(m.tag(result))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.property("operator", self.0).children("operands", &self.1);
    }
}

static PRINT: RuntimeFunction<1> =
    RuntimeFunction::new("print", Effects::Writes, Kinds::PRESENT, |engine, [value]| {
        let written = writeln!(io::stdout(), "{}", engine.language().display(engine, value));
        written.map(|()| value).map_err(|error| GuestError::new(error.to_string()))
    });

/// Runs all its children, and then does something with their values.
pub(crate) struct Strict(pub(crate) Action, pub(crate) Vec<Child>);

pub(crate) enum Action {
    Last,
    Print,
    Close(Shape),
    /// With the member that has the code, in every closure.
    Call(Box<CallSite>, Member),
}

impl Node for Strict {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let Self(action, children) = self;
        m.with_row(children.len(), |m, row| {
            for (place, child) in row.iter().zip(children) {
                place.set(m.execute(child)?);
            }
            let (first, all) = (row[0].get(), row.iter().map(Cell::get));
            match action {
                Action::Last => Ok(row[row.len() - 1].get()),
                Action::Print => m.call_runtime(&PRINT, [first]),
                Action::Close(shape) => Ok(m.new_record(shape, all)),
                Action::Call(site, code) => {
                    let is_closure = m.is_family(first, CLOSURES);
                    m.require(is_closure, [first], |engine, [callee]| {
                        engine.language().not_callable(engine, callee)
                    })?;
                    let code = m.load_member(first, code);
                    m.call_with(site, code, all)
                }
            }
        })
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.children("children", &self.1);
    }
}
