//! The machine code that there is: what it relies on, where it is installed, and when it goes.

mod perf_map;
mod retire;
mod unit;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_compiler::{Code, PointId};
use seaglass_heap::Shape;

use self::perf_map::PerfMap;
use self::retire::Cause;
pub(crate) use self::unit::Unit;
use super::{Activation, Attachments, CallStack, CallTarget, ResumePoint};
use crate::assumption::Reliance;
use crate::code_slot::CodeSlot;
use crate::journal::Journal;
use crate::profile::ShapeRows;
use crate::report::Compilation;
use crate::sampler::MappedCode;
use crate::{Charge, Definition, Span};

/// What compiled code needs for as long as it exists.
#[derive(Default)]
pub(crate) struct Dependencies {
    pub(crate) points: Vec<Rc<ResumePoint>>,
    pub(crate) assumptions: Vec<Reliance>,
    /// The code holds addresses inside these, and constants that their nodes keep alive.
    pub(crate) targets: Vec<Rc<CallTarget>>,
    pub(crate) shapes: Vec<Rc<Shape>>,
    pub(crate) caches: Vec<Rc<ShapeRows>>,
    pub(crate) instruments: Vec<Attachments>,
}

impl Dependencies {
    fn hold(&self) -> bool {
        self.assumptions.iter().all(Reliance::holds)
    }

    pub(crate) fn has_instruments(&self) -> bool {
        !self.instruments.is_empty()
    }
}

/// A compilation whose machine code is still to come.
pub(crate) struct Request {
    pub(crate) report: Arc<Compilation>,
    pub(crate) slot: Rc<CodeSlot>,
    pub(crate) definition: Rc<Definition>,
    pub(crate) dependencies: Dependencies,
    pub(crate) is_loop: bool,
    pub(crate) charge: Charge,
}

/// Machine code that has been installed.
pub(crate) struct Compiled {
    pub(crate) machine_code: Code,
    pub(crate) dependencies: Dependencies,
    pub(crate) is_loop: bool,
    pub(crate) report: Arc<Compilation>,
    slot: Rc<CodeSlot>,
    pub(crate) definition: Rc<Definition>,
    retired: Cell<bool>,
    /// How often it has left for the interpreter though it had guessed nothing wrong.
    handovers: Cell<u32>,
    _charge: Charge,
}

impl Compiled {
    pub(crate) fn new(request: Request, machine_code: Code) -> Rc<Self> {
        let Request { report, slot, definition, dependencies, is_loop, charge } = request;
        let (retired, handovers) = Default::default();
        Rc::new(Self {
            machine_code,
            dependencies,
            is_loop,
            report,
            slot,
            definition,
            retired,
            handovers,
            _charge: charge,
        })
    }

    /// A copy of what samplers need of it.
    pub(crate) fn mapped(&self) -> MappedCode {
        MappedCode::new(&self.machine_code, self.is_loop, &self.definition.signature, &self.report)
    }

    pub(crate) fn point(&self, point: PointId) -> &Rc<ResumePoint> {
        &self.dependencies.points[point.0 as usize]
    }
}

pub(crate) struct CodeCache {
    /// By their number.
    installed: RefCell<BTreeMap<u32, Rc<Compiled>>>,
    /// The numbers of the installed code that is waiting to be freed.
    retired: RefCell<Vec<u32>>,
    /// The code that came after its function was redefined, for the calls that were under way.
    late: RefCell<Vec<Rc<Compiled>>>,
    perf_map: Option<PerfMap>,
    journal: Rc<Journal>,
}

impl CodeCache {
    pub(crate) fn new(journal: Rc<Journal>, has_perf_map: bool) -> Self {
        let (installed, retired, late) = Default::default();
        Self { installed, retired, late, perf_map: has_perf_map.then(PerfMap::default), journal }
    }

    pub(crate) fn by_number(&self, number: u32) -> Rc<Compiled> {
        Rc::clone(&self.installed.borrow()[&number])
    }

    /// The code with these numbers, but for what has been freed.
    fn remaining(&self, numbers: &[u32]) -> Vec<Rc<Compiled>> {
        let installed = self.installed.borrow();
        numbers.iter().filter_map(|number| installed.get(number).cloned()).collect()
    }

    pub(crate) fn all(&self) -> Vec<Rc<Compiled>> {
        self.installed.borrow().values().cloned().collect()
    }

    pub(crate) fn install(&self, code: Rc<Compiled>, stack: &CallStack) {
        code.slot.install(code.machine_code.address());
        if let Some(Err(error)) = self.perf_map.as_ref().map(|map| map.add(&code)) {
            self.journal.log(&format!("PerfMap: {error}"));
        }
        if code.dependencies.hold() {
            let installed = self.installed.borrow();
            for reliance in &code.dependencies.assumptions {
                reliance.add_dependent(code.report.number, |other| installed.contains_key(other));
            }
        } else {
            self.retire(&code, Cause::Change("An assumption broke during compilation"));
        }
        if code.definition.is_replaced.get() {
            self.late.borrow_mut().push(Rc::clone(&code));
        }
        self.installed.borrow_mut().insert(code.report.number, code);
        self.free_retired_code(stack);
    }

    /// Where each active call is, inlined or not, innermost first.
    fn places(&self, stack: &CallStack) -> impl Iterator<Item = (Rc<CallTarget>, Span)> {
        stack.activations().flat_map(|activation| match activation {
            Activation::Interpreted(frame) => vec![(Rc::clone(frame.target), frame.place.get())],
            Activation::Compiled(number, site) => {
                let code = self.by_number(number);
                let frames = code.machine_code.sites()[site].frames.iter().rev();
                let points = frames.map(|frame| code.point(frame.point));
                points.map(|point| (Rc::clone(&point.target), point.place)).collect()
            }
        })
    }
}
