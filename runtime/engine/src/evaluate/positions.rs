//! Which line of the interpreter, and which piece of the program, each IR node comes from.

use std::panic::Location;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_compiler::PositionId;

use super::Evaluator;
use crate::engine::CallTarget;
use crate::report::Position;
use crate::{Child, Section, Signature, Span};

/// One activation of a node's `execute`, or of a helper in it.
#[derive(Clone)]
pub(super) struct Scope {
    pub(super) method: &'static str,
    pub(super) depth: usize,
    /// Tells this activation from others of the same code.
    serial: u32,
    function: Arc<str>,
    signature: Arc<Signature>,
    section: Option<Section>,
    caller: Option<PositionId>,
    guest_call: Option<PositionId>,
}

impl Scope {
    /// What the root of a function runs in.
    pub(super) fn outermost(target: &CallTarget) -> Self {
        Self::called_at(target, None)
    }

    /// The same for a function that is inlined at `call`.
    pub(super) fn called_at(target: &CallTarget, call: Option<PositionId>) -> Self {
        let function = Arc::clone(&target.name);
        let section = target.signature().section.clone();
        let signature = Arc::clone(&target.definition.signature);
        Self {
            method: "",
            depth: 0,
            serial: 0,
            function,
            signature,
            section,
            caller: call,
            guest_call: call,
        }
    }

    pub(super) fn span(&self) -> Span {
        self.section.as_ref().map_or(Span::default(), |section| section.span)
    }
}

#[derive(Default)]
pub(super) struct Positions {
    table: Vec<Position>,
    by_scope_and_line: FxHashMap<(u32, u32), PositionId>,
    scopes: u32,
}

impl Positions {
    pub(super) fn into_table(self) -> Vec<Position> {
        self.table
    }

    pub(super) fn section(&self, position: Option<PositionId>) -> Option<Section> {
        self.table[position?.0 as usize].section.clone()
    }
}

impl Evaluator {
    /// Makes the nodes that follow come from the line that called the running operation.
    #[track_caller]
    pub(super) fn here(&mut self) -> PositionId {
        self.at(Location::caller())
    }

    pub(super) fn at(&mut self, location: &'static Location<'static>) -> PositionId {
        let (scope, table) = (&self.scope, &mut self.positions.table);
        let position =
            self.positions.by_scope_and_line.entry((scope.serial, location.line())).or_insert_with(
                || {
                    table.push(Position {
                        location,
                        method: scope.method,
                        function: Arc::clone(&scope.function),
                        signature: Arc::clone(&scope.signature),
                        section: scope.section.clone(),
                        caller: scope.caller,
                        guest_call: scope.guest_call,
                    });
                    PositionId(table.len() as u32 - 1)
                },
            );
        self.graph.position = Some(*position);
        *position
    }

    /// The scope of Rust code that the current scope runs, from the line `from`.
    pub(super) fn scope_of(
        &mut self,
        method: &'static str,
        from: Option<&'static Location<'static>>,
    ) -> Scope {
        let caller = from.map(|line| self.at(line)).or(self.scope.caller);
        self.positions.scopes += 1;
        Scope {
            method,
            depth: self.scope.depth + 1,
            serial: self.positions.scopes,
            caller,
            ..self.scope.clone()
        }
    }

    /// A tool's expression has no source, and counts as the node that it is attached to.
    pub(super) fn scope_of_child(
        &mut self,
        child: &Child,
        from: Option<&'static Location<'static>>,
    ) -> Scope {
        let scope = self.scope_of(child.probe.node_type(), from);
        Scope { section: child.probe.section().cloned().or(scope.section), ..scope }
    }
}
