//! Calls and their arguments.

use std::sync::Arc;

use seaglass_engine::{CallKind, Child, Span, Tags};

use super::Translator;
use crate::nodes::{self, Dispatch, Linked, Operator};
use crate::program::{Argument, Callee, Code, Expression, Form, Operand, Origin, TypeId};
use crate::world::{CallForm, family};

/// The variable, if a thunk would do nothing but force one. It can be passed on as it is.
fn forced_variable(thunk: &Code) -> Option<&Expression> {
    match &*thunk.body.kind {
        Form::Force { value, is_tail_call: false } => Some(value),
        _ => None,
    }
}

impl Translator<'_, '_> {
    pub(super) fn call(
        &mut self,
        callee: &Callee,
        arguments: &[Argument],
        holds_defaults: bool,
        kind: CallKind,
        span: Span,
        tags: Tags,
    ) -> Child {
        let world = self.world;
        // A tail call unwinds every frame that is waiting in tail position. The library's loops
        // stop at the library's own call of them, or they would take the program's frames along.
        let is_within_library =
            self.origin == Origin::Library && !matches!(callee, Callee::Function(_));
        let kind = if is_within_library && kind == CallKind::Last { CallKind::Inner } else { kind };
        let names = arguments.iter().map(|argument| argument.name.clone()).collect();
        let mut form = CallForm { names, holds_defaults, ..CallForm::default() };
        let (callee, method) = match callee {
            Callee::Known(id) => {
                let plan = world.plan_known(self.engine, &form, *id);
                let arguments =
                    arguments.iter().zip(&plan.evaluates).map(
                        |(each, evaluates)| match evaluates {
                            true => self.value_of(&each.operand),
                            false => self.thunk_of(&each.operand, false),
                        },
                    );
                let node = nodes::InvokeKnown {
                    arguments: arguments.collect(),
                    name: Arc::clone(&world.program.code(*id).name),
                    plan: Linked::new(self.engine, &plan, span, kind),
                };
                return self.add(node, span, tags | Tags::CALL);
            }
            Callee::Function(function) if let Form::Read(_) = *function.kind => {
                (self.as_callee(function, false), None)
            }
            Callee::Function(function) => (self.expression(function, false), None),
            Callee::Method(receiver, name) => {
                (self.expression(receiver, false), Some(Arc::clone(name)))
            }
        };
        let is_operator = |name: &&str| {
            form.names == [None]
                && Operator::SYMBOLS.contains(name)
                && !world.program.user_defines(name, TypeId::INTEGER.lineage())
        };
        let symbol = method.as_deref().filter(is_operator);
        form.method = method.clone().map(|name| (name, self.origin));
        let dispatch = Dispatch::new(world, form, span, kind);
        let mut arguments: Vec<_> =
            arguments.iter().map(|each| self.argument(&each.operand)).collect();
        match symbol {
            Some(symbol) => self.add(
                Operator::new(world, symbol, callee, arguments.remove(0), dispatch),
                span,
                tags,
            ),
            None => self.add(
                nodes::Application { callee, method, arguments, dispatch },
                span,
                tags | Tags::CALL,
            ),
        }
    }

    fn argument(&mut self, operand: &Operand) -> nodes::Argument {
        let value = self.value_of(operand);
        let thunk = matches!(operand, Operand::Deferred(_)).then(|| self.thunk_of(operand, true));
        nodes::Argument::new(value, thunk)
    }

    fn value_of(&mut self, operand: &Operand) -> Child {
        match operand {
            Operand::Ready(value) => self.expression(value, false),
            Operand::Deferred(thunk) if thunk.can_run_inline() => {
                self.expression(&thunk.body, false)
            }
            Operand::Deferred(thunk) => {
                let closure = self.defined_closure(thunk, Tags::EXPRESSION);
                self.force(
                    closure,
                    family::THUNK,
                    CallKind::Inner,
                    thunk.section.span,
                    Tags::empty(),
                )
            }
        }
    }

    /// `is_spare` if the value has been translated too, and so all that is inside is defined.
    fn thunk_of(&mut self, operand: &Operand, is_spare: bool) -> Child {
        match operand {
            Operand::Ready(value) => self.as_callee(value, false),
            Operand::Deferred(thunk) if let Some(variable) = forced_variable(thunk) => {
                self.as_callee(variable, false)
            }
            Operand::Deferred(thunk) if is_spare => self.closure(thunk, Tags::EXPRESSION),
            Operand::Deferred(thunk) => self.defined_closure(thunk, Tags::EXPRESSION),
        }
    }
}
