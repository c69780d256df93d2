//! Expressions, but for calls and `case`.

use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::{CallKind, Child, Exhausted, Family, Span, Tags, Value};

use super::Translator;
use super::frame::Place;
use crate::nodes::{self, Dispatch};
use crate::program::{Code, Expression, Form, Origin, Variable};
use crate::world::family;

fn call_kind(is_last: bool, is_annotated: bool) -> CallKind {
    match (is_last, is_annotated) {
        (false, _) => CallKind::Inner,
        (true, false) => CallKind::Last,
        (true, true) => CallKind::Tail,
    }
}

impl Translator<'_, '_> {
    /// `is_last` if its value is that of the function.
    pub(super) fn expression(&mut self, expression: &Expression, is_last: bool) -> Child {
        let value = self.as_callee(expression, is_last);
        let may_be_fully_applied = match *expression.kind {
            Form::Read(_) => true,
            Form::Call { holds_defaults: true, .. } => false,
            // The call that a tail call returns to has the test.
            Form::Call { .. } | Form::Force { .. } => !is_last,
            _ => false,
        };
        if may_be_fully_applied && self.world.program.has_fully_applied_closures.get() {
            return self.force(
                value,
                family::FULLY_APPLIED,
                CallKind::Inner,
                expression.span,
                Tags::empty(),
            );
        }
        value
    }

    /// Leaves a function as it is, even if it needs no more arguments.
    pub(super) fn as_callee(&mut self, expression: &Expression, is_last: bool) -> Child {
        let (world, span) = (self.world, expression.span);
        let mut tags = if span.start < span.end { Tags::EXPRESSION } else { Tags::empty() };
        tags.set(Tags::STATEMENT, expression.is_statement);
        match &*expression.kind {
            Form::Constant(constant) => {
                self.literal(world.constant(self.engine, constant), span, tags)
            }
            Form::Read(variable) => self.read(variable, span, tags | Tags::READ),
            Form::Force { value, is_tail_call } => {
                let value = self.as_callee(value, false);
                self.force(value, family::THUNK, call_kind(is_last, *is_tail_call), span, tags)
            }
            Form::Closure(code) => self.defined_closure(code, tags),
            Form::Vector(items) => {
                let items = items.iter().map(|item| self.expression(item, false)).collect();
                self.add(
                    nodes::VectorLiteral { shape: world.vector_shape.clone(), items },
                    span,
                    tags,
                )
            }
            Form::Call { callee, arguments, is_tail_call, holds_defaults } => {
                let kind = call_kind(is_last, *is_tail_call);
                self.call(callee, arguments, *holds_defaults, kind, span, tags)
            }
            Form::If { condition, branches, method } => {
                let condition = self.expression(condition, false);
                let branches = branches.each_ref().map(|branch| self.expression(branch, is_last));
                self.add(nodes::IfThenElse::new(condition, branches, method), span, tags)
            }
            Form::Case { subject, variable, branches } => {
                let node = self.case(subject, variable, branches, is_last);
                self.add(node, span, tags)
            }
            Form::Block { statements, variables } => {
                let (last, others) = statements.split_last().expect("a block has a statement");
                let statements = others.iter().map(|each| self.expression(each, false)).collect();
                let result = self.expression(last, is_last);
                let slots = self.slots_to_empty(variables, is_last);
                self.add(nodes::Block { statements, result, slots }, span, Tags::empty())
            }
            Form::Bind { variable, value } => {
                let (slot, value) = (self.frame.slot(variable), self.expression(value, false));
                tags.set(Tags::WRITE, !variable.name.is_empty());
                self.builder.variable_access(nodes::Assignment { slot, value }, span, tags, slot)
            }
            Form::Check { value, check } => {
                let value = self.expression(value, false);
                self.add(nodes::CheckType::new(world, value, check), span, tags)
            }
            Form::Instantiate(id) => self.add(nodes::Instantiate::new(world, *id), span, tags),
            Form::Remember { value, constructor, field } => {
                let member = world.atom_shape(*constructor).member(*field).clone();
                let value = self.expression(value, false);
                self.add(nodes::LazyField::new(value, member), span, tags)
            }
            Form::Builtin(_) => unreachable!("a builtin is the whole of its function"),
        }
    }

    /// None if the frame is about to go anyway.
    pub(super) fn slots_to_empty<'v>(
        &self,
        variables: impl IntoIterator<Item = &'v Rc<Variable>>,
        is_last: bool,
    ) -> Vec<usize> {
        variables
            .into_iter()
            .filter(|_| !is_last)
            .map(|variable| self.frame.slot(variable))
            .collect()
    }

    pub(super) fn literal(
        &mut self,
        value: Result<Value, Exhausted>,
        span: Span,
        tags: Tags,
    ) -> Child {
        let value = value.map(|value| self.engine.heap().root(value));
        self.add(nodes::Literal { value }, span, tags)
    }

    pub(super) fn read(&mut self, variable: &Rc<Variable>, span: Span, tags: Tags) -> Child {
        let (name, is_for_tool) = (Arc::clone(&variable.name), self.attached_at.is_some());
        let is_own_closure =
            matches!(self.frame.place(variable), Place::Slot(0)) && self.frame.has_closure();
        let tags = if name.is_empty() || is_own_closure { tags - Tags::READ } else { tags };
        match self.frame.place(variable) {
            &Place::Slot(slot) => self.builder.variable_access(
                nodes::ReadLocal { slot, name, is_for_tool },
                span,
                tags,
                slot,
            ),
            Place::Captured(member) => {
                let node = nodes::ReadCaptured { member: member.clone() };
                self.builder.capture_access(node, span, tags, member.slot())
            }
        }
    }

    pub(super) fn force(
        &mut self,
        value: Child,
        runnable: Family,
        kind: CallKind,
        span: Span,
        tags: Tags,
    ) -> Child {
        let dispatch = Dispatch::forcing(self.world, span, kind);
        self.add(nodes::Force::new(value, runnable, dispatch), span, tags)
    }

    /// Tools have to know of the user's functions before they run.
    pub(super) fn defined_closure(&mut self, code: &Rc<Code>, tags: Tags) -> Child {
        if code.origin == Origin::User {
            self.world.function(self.engine, code);
        }
        self.closure(code, tags)
    }

    pub(super) fn closure(&mut self, code: &Rc<Code>, tags: Tags) -> Child {
        let (shape, span) =
            (self.world.closure_schema(self.engine, code).shape.clone(), code.section.span);
        if code.captures.is_empty() {
            return self.literal(Ok(self.engine.heap().new_record(&shape, []).value()), span, tags);
        }
        let captures =
            code.captures.iter().map(|each| self.read(&each.variable, each.first_use, Tags::READ));
        let captures = captures.collect();
        self.add(nodes::CreateFunction { shape, captures }, span, tags)
    }
}
