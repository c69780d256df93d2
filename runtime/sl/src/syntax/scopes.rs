//! Decides which names are locals, and gives each local a slot.
//!
//! Parameters are locals. So is a name that a block's own statements assign anywhere, conditions
//! included and nested blocks excluded, unless it is already visible. Such a local is hoisted: it
//! is visible in the whole block, even before the assignment. Any other name means a function.
//!
//! Each expression is walked twice, to hoist and to resolve, so the time is linear.

use std::collections::HashMap;

use super::SyntaxError;
use super::tree::{Block, Expression, ExpressionKind, Function, Span, StatementKind, Variable};

/// The distinct names of a source, numbered from zero.
#[derive(Default)]
pub(super) struct Names<'text> {
    spellings: Vec<&'text str>,
    numbers: HashMap<&'text str, usize>,
}

impl<'text> Names<'text> {
    pub(super) fn number(&mut self, name: &'text str) -> usize {
        *self.numbers.entry(name).or_insert_with(|| {
            self.spellings.push(name);
            self.spellings.len() - 1
        })
    }
}

/// Replaces the numbers of names, which the parser left in a tree, with slots.
pub(super) struct Scopes<'names> {
    names: &'names Names<'names>,
    /// The visible slot of each name. One is enough, since an inner block never shadows a local.
    slot_of_name: Vec<Option<usize>>,
    /// The name and the scope of each slot of the current function.
    slots: Vec<(usize, Span)>,
}

impl<'names> Scopes<'names> {
    pub(super) fn new(names: &'names Names<'names>) -> Self {
        Self { names, slot_of_name: vec![None; names.spellings.len()], slots: Vec::new() }
    }

    pub(super) fn resolve_function(&mut self, function: &mut Function) {
        for parameter in &mut function.parameters {
            parameter.slot = self.declare(parameter.slot, &function.span);
        }
        self.resolve_block(&mut function.body);
        self.hide(0..function.parameters.len());
        let variable = |(name, scope): (usize, Span)| Variable {
            name: self.names.spellings[name].to_owned(),
            scope,
        };
        function.variables = self.slots.drain(..).map(variable).collect();
    }

    /// Resolves an expression whose only locals are the `visible` ones.
    pub(super) fn resolve_in_frame(
        mut self,
        expression: &mut Expression,
        visible: &[(&str, usize)],
    ) -> Result<(), SyntaxError> {
        for &(spelling, slot) in visible {
            if let Some(&name) = self.names.numbers.get(spelling) {
                self.slot_of_name[name] = Some(slot);
            }
        }
        let mut first_error = None;
        expression.walk(&mut |node| {
            if let Some(name) = self.newly_assigned(node) {
                let spelling = self.names.spellings[name];
                first_error.get_or_insert_with(|| SyntaxError {
                    span: node.span.start..node.span.start + spelling.len(),
                    message: format!("cannot assign to '{spelling}': no such local is in scope"),
                });
            }
            self.resolve_node(node);
        });
        first_error.map_or(Ok(()), Err)
    }

    fn resolve_block(&mut self, block: &mut Block) {
        let first_slot = self.slots.len();
        let scope = block.span.clone();
        walk_own_expressions(block, |node| {
            if let Some(name) = self.newly_assigned(node) {
                self.declare(name, &scope);
            }
        });
        let own_slots = first_slot..self.slots.len();
        walk_own_expressions(block, |node| self.resolve_node(node));

        for statement in &mut block.statements {
            match &mut statement.kind {
                StatementKind::While { body, .. } => self.resolve_block(body),
                StatementKind::If { then_block, else_block, .. } => {
                    self.resolve_block(then_block);
                    if let Some(else_block) = else_block {
                        self.resolve_block(else_block);
                    }
                }
                _ => {}
            }
        }
        self.hide(own_slots);
    }

    /// The name that `node` assigns, if that name is not a visible local.
    fn newly_assigned(&self, node: &Expression) -> Option<usize> {
        match node.kind {
            ExpressionKind::WriteLocal { slot: name, .. } if self.slot_of_name[name].is_none() => {
                Some(name)
            }
            _ => None,
        }
    }

    fn resolve_node(&self, node: &mut Expression) {
        let (ExpressionKind::Local(name) | ExpressionKind::WriteLocal { slot: name, .. }) =
            &mut node.kind
        else {
            return;
        };
        match self.slot_of_name[*name] {
            Some(slot) => *name = slot,
            None => node.kind = ExpressionKind::Global(self.names.spellings[*name].to_owned()),
        }
    }

    fn declare(&mut self, name: usize, scope: &Span) -> usize {
        let slot = self.slots.len();
        self.slots.push((name, scope.clone()));
        self.slot_of_name[name] = Some(slot);
        slot
    }

    fn hide(&mut self, slots: std::ops::Range<usize>) {
        for &(name, _) in &self.slots[slots] {
            self.slot_of_name[name] = None;
        }
    }
}

/// Visits every expression of a block but for those in its nested blocks.
fn walk_own_expressions(block: &mut Block, mut visit: impl FnMut(&mut Expression)) {
    for statement in &mut block.statements {
        match &mut statement.kind {
            StatementKind::While { condition: expression, .. }
            | StatementKind::If { condition: expression, .. }
            | StatementKind::Return(Some(expression))
            | StatementKind::Expression(expression) => expression.walk(&mut visit),
            StatementKind::Return(None)
            | StatementKind::Break
            | StatementKind::Continue
            | StatementKind::Debugger => {}
        }
    }
}
