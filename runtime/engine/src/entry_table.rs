//! Where each function is entered, for calls whose callee is only known as they run.
//!
//! Compiled code reads a function's row and calls it as it would a known one, with the arguments in
//! registers. A function that has no definition, or more parameters than there are such registers,
//! has a row that leads to the runtime.

use std::cell::{Cell, RefCell};

use seaglass_compiler::{Callee, CalleeAddress, Effects};
use seaglass_heap::{Kinds, Value};

use crate::CallKind;

const KINDS: [CallKind; 2] = [CallKind::Inner, CallKind::Last];

/// The address of the word that says where the code is, and the data word.
type Row = [usize; 2];

/// The ways into the runtime, for one kind of call.
pub(crate) struct RuntimeEntries {
    /// The entry of every guest function that has no code.
    pub(crate) interpreter: usize,
    /// The address of a word that says where an entry is, which calls the function whose index is its data word.
    pub(crate) general: usize,
}

pub(crate) struct EntryTables([Table; KINDS.len()]);

struct Table {
    runtime: RuntimeEntries,
    rows: RefCell<Vec<Row>>,
    /// Where the rows are now.
    start: Cell<usize>,
}

impl EntryTables {
    pub(crate) fn new(runtime: fn(CallKind) -> RuntimeEntries) -> Self {
        Self(KINDS.map(|kind| Table {
            runtime: runtime(kind),
            rows: RefCell::default(),
            start: Cell::new(0),
        }))
    }

    fn table(&self, kind: CallKind) -> &Table {
        &self.0[usize::from(kind == CallKind::Last)]
    }

    pub(crate) fn interpreter_entry(&self, kind: CallKind) -> usize {
        self.table(kind).runtime.interpreter
    }

    /// Gives a function its rows, or brings them up to date. With no row of its own, it gets one
    /// that leads to the runtime.
    pub(crate) fn update(&self, function: Value, own_row: impl Fn(CallKind) -> Option<Row>) {
        let Some(index) = function.as_function().map(|index| index as usize) else { return };
        for (table, kind) in self.0.iter().zip(KINDS) {
            let mut rows = table.rows.borrow_mut();
            let missing = rows.len()..=index;
            rows.extend(missing.map(|index| [table.runtime.general, index]));
            rows[index] = own_row(kind).unwrap_or([table.runtime.general, index]);
            table.start.set(rows.as_ptr().expose_provenance());
        }
    }

    pub(crate) fn callee(&self, kind: CallKind) -> Callee {
        Callee {
            name: "<indirect>".into(),
            address: CalleeAddress::Guest(self.table(kind).start.as_ptr().expose_provenance()),
            data: 0,
            effects: Effects::Reenters,
            result: Some(Kinds::PRESENT),
        }
    }
}
