//! Where a function keeps each variable.
//!
//! Its slots hold the closure, if it takes one, then the parameters, then the locals. Captured
//! variables stay in the closure.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use seaglass_engine::{self as engine, Capture, Engine, Member, Span};

use crate::program::{Code, Variable};
use crate::world::World;

pub(super) enum Place {
    Slot(usize),
    Captured(Member),
}

#[derive(Default)]
pub(super) struct Frame {
    /// By the address of the variable.
    places: FxHashMap<*const Variable, Place>,
    variables: Vec<engine::Variable>,
    parameters: usize,
    has_closure: bool,
    captures: Vec<Member>,
}

impl Frame {
    pub(super) fn of(engine: &Engine, code: &Rc<Code>) -> Self {
        let mut frame = Self { has_closure: code.takes_closure(), ..Self::default() };
        if code.takes_closure() {
            // Tools do not see this slot, since code trusts that it holds the closure.
            frame.variables.push(engine::Variable::new("", Span::default()));
            frame.places.extend(code.own.iter().map(|own| (Rc::as_ptr(own), Place::Slot(0))));
            frame.captures =
                World::of(engine).closure_schema(engine, code).shape.members().to_vec();
            for (capture, member) in code.captures.iter().zip(&frame.captures) {
                frame.places.insert(Rc::as_ptr(&capture.variable), Place::Captured(member.clone()));
            }
        }
        frame.parameters = frame.variables.len() + code.parameters.len();
        for variable in code.parameters.iter().map(|each| &each.variable).chain(&code.locals) {
            frame.places.insert(Rc::as_ptr(variable), Place::Slot(frame.variables.len()));
            frame.variables.push(engine::Variable::new(&*variable.name, variable.scope));
        }
        frame
    }

    pub(super) fn parameters(&self) -> usize {
        self.parameters
    }

    pub(super) fn has_closure(&self) -> bool {
        self.has_closure
    }

    pub(super) fn variables(&self) -> Vec<engine::Variable> {
        self.variables.clone()
    }

    pub(super) fn captures(&self) -> Vec<Capture> {
        self.captures.iter().map(|member| Capture::new(member.name(), 0, member.slot())).collect()
    }

    pub(super) fn place(&self, variable: &Rc<Variable>) -> &Place {
        &self.places[&Rc::as_ptr(variable)]
    }

    /// Of a variable that the function declares.
    pub(super) fn slot(&self, variable: &Rc<Variable>) -> usize {
        match self.place(variable) {
            Place::Slot(slot) => *slot,
            Place::Captured(_) => unreachable!("a function does not capture what it declares"),
        }
    }
}
