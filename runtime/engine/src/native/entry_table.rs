//! Where each function is entered, for calls whose callee is only known as they run.
//!
//! Compiled code reads a function's row and calls it as it would a known one, with the arguments in
//! registers. A function that has no definition, or more parameters than there are such registers,
//! has a row that leads to the runtime.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use seaglass_compiler::{ARGUMENT_REGISTERS, Callee, CalleeAddress, Effects};
use seaglass_heap::{Kinds, Value};

use super::callees::general_entry;
use crate::CallKind;
use crate::code::Unit;
use crate::function::CallTarget;

const KINDS: [CallKind; 2] = [CallKind::Inner, CallKind::Last];

/// The address of the word that says where the code is, and the data word.
type Row = [usize; 2];

#[derive(Default)]
pub(crate) struct EntryTables([Table; KINDS.len()]);

#[derive(Default)]
struct Table {
    rows: RefCell<Vec<Row>>,
    /// Where the rows are now.
    start: Cell<usize>,
}

impl EntryTables {
    /// Gives a function its rows, or brings them up to date. `target` must be the one that the
    /// function has, so that it lives for as long as the rows lead to it.
    pub(crate) fn update(&self, function: Value, target: Option<&Rc<CallTarget>>) {
        let Some(index) = function.as_function().map(|index| index as usize) else { return };
        let target = target.filter(|target| target.signature().parameters <= ARGUMENT_REGISTERS);
        for (table, kind) in self.0.iter().zip(KINDS) {
            let mut rows = table.rows.borrow_mut();
            let missing = rows.len()..=index;
            rows.extend(missing.map(|index| [general_entry(kind), index]));
            rows[index] = target.map_or([general_entry(kind), index], |target| {
                let entry = Unit::called(target, kind).slot(target).entry.as_ptr();
                [entry.expose_provenance(), Rc::as_ptr(target).expose_provenance()]
            });
            table.start.set(rows.as_ptr().expose_provenance());
        }
    }

    pub(crate) fn callee(&self, kind: CallKind) -> Callee {
        let table = &self.0[usize::from(kind == CallKind::Last)];
        Callee {
            name: "<indirect>".into(),
            address: CalleeAddress::Guest(table.start.as_ptr().expose_provenance()),
            data: 0,
            effects: Effects::Reenters,
            result: Some(Kinds::PRESENT),
        }
    }
}
