//! From resolved code to nodes that run, with the tags that tools go by.

mod calls;
mod expressions;
mod frame;
mod patterns;

use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::{CallKind, Child, Engine, Node, Signature, Span, Tags, TreeBuilder, Value};

use self::frame::Frame;
use crate::builtins;
use crate::nodes;
use crate::program::{Code, Form, Origin, Parameter, Variable};
use crate::world::{World, family};

/// The builtin that is a node of its own.
const CATCH_PANIC: &str = "Panic.attempt";

/// Gives a function its code, which is kept to build split copies from.
pub(crate) fn define(engine: &Engine, function: Value, code: Rc<Code>) {
    let frame = Frame::of(engine, &code);
    let (name, section) = match &*code.body.kind {
        Form::Builtin(name) => (name.as_str().into(), None),
        _ => (Arc::clone(&code.name), Some(code.section.clone())),
    };
    let is_library = section.is_some() && code.origin == Origin::Library;
    let signature = Signature::new(name, section, frame.parameters(), frame.variables());
    let signature = signature.capturing(frame.captures());
    let signature = if is_library { signature.in_library() } else { signature };
    engine.define_function(function, signature, move |builder| {
        Translator::new(builder, &frame, code.origin, None).root(&code)
    });
}

/// The variables that a tool can name at `place`, the innermost last.
pub(crate) fn visible_in(code: &Code, place: Span) -> Vec<Rc<Variable>> {
    let parameters = code.parameters.iter().map(|parameter| &parameter.variable);
    let captures = code.captures.iter().map(|capture| &capture.variable);
    let mut own: Vec<_> = code.own.iter().chain(parameters).chain(&code.locals).collect();
    own.retain(|variable| variable.scope.contains(place));
    own.sort_by_key(|variable| variable.scope.start);
    captures.filter(|_| code.section.span.contains(place)).chain(own).cloned().collect()
}

/// Runs the thunk of a tool's expression, in a frame of `host` that is at `place`.
pub(crate) fn detached(
    engine: &Engine,
    thunk: &Rc<Code>,
    host: Option<&Rc<Code>>,
    place: Span,
) -> Child {
    let builder = &mut TreeBuilder::for_expression(engine);
    let frame = host.map_or_else(Frame::default, |host| Frame::of(engine, host));
    let mut translator = Translator::new(builder, &frame, Origin::User, Some(place));
    let closure = translator.closure(thunk, Tags::empty());
    let value = translator.force(closure, family::THUNK, CallKind::Inner, place, Tags::empty());
    translator.add(nodes::ToolExpression { value }, place, Tags::empty())
}

struct Translator<'a, 'engine> {
    builder: &'a mut TreeBuilder<'engine>,
    engine: &'engine Engine,
    world: &'engine World,
    frame: &'a Frame,
    origin: Origin,
    /// Where the frame is, if this is a tool's expression.
    attached_at: Option<Span>,
}

impl<'a, 'engine> Translator<'a, 'engine> {
    fn new(
        builder: &'a mut TreeBuilder<'engine>,
        frame: &'a Frame,
        origin: Origin,
        attached_at: Option<Span>,
    ) -> Self {
        let engine = builder.engine();
        Self { builder, engine, world: World::of(engine), frame, origin, attached_at }
    }

    fn add(&mut self, node: impl Node, span: Span, tags: Tags) -> Child {
        self.builder.child(node, span, tags)
    }

    fn root(&mut self, code: &Code) -> Child {
        let span = code.section.span;
        let tags = match &*code.body.kind {
            Form::Builtin(name) => return self.builtin(name, code),
            // To tools these are no functions: most uses of them never come here.
            Form::Instantiate(_) | Form::Remember { .. } => Tags::empty(),
            _ if code.can_run_inline() => Tags::empty(),
            _ => Tags::ROOT,
        };
        let parameters = code.parameters.iter().filter_map(|each| self.parameter(each)).collect();
        let mut body = self.expression(&code.body, true);
        if let Some(check) = &code.result {
            body = self.add(
                nodes::CheckType::new(self.world, body, check),
                code.body.span,
                Tags::empty(),
            );
        }
        self.add(nodes::FunctionRoot { parameters, body }, span, tags)
    }

    fn builtin(&mut self, name: &str, code: &Code) -> Child {
        let nowhere = Span::default();
        if let Some(rust) = builtins::with_effect(name) {
            return self.add(
                nodes::Builtin { rust, parameters: code.parameters.len() },
                nowhere,
                Tags::ROOT,
            );
        }
        assert_eq!(name, CATCH_PANIC, "every other builtin is a primitive");
        let thunk = self.read(&code.parameters[0].variable, nowhere, Tags::empty());
        let action = self.force(thunk, family::THUNK, CallKind::Inner, nowhere, Tags::empty());
        self.add(nodes::CatchPanic { action }, nowhere, Tags::ROOT | Tags::PURE)
    }

    /// `None` if there is nothing to do, and nothing for tools to see.
    fn parameter(
        &mut self,
        Parameter { span, variable, default, .. }: &Parameter,
    ) -> Option<Child> {
        let (span, slot) = (*span, self.frame.slot(variable));
        let mut value = match (default, &variable.check) {
            (Some(default), _) => {
                let default = self.expression(default, false);
                self.add(nodes::DefaultArgument::new(slot, default), span, Tags::EXPRESSION)
            }
            (None, Some(_)) => self.read(variable, span, Tags::EXPRESSION),
            (None, None) => return self.arrival(variable),
        };
        if let Some(check) = &variable.check {
            value = self.add(nodes::CheckType::new(self.world, value, check), span, Tags::empty());
        }
        // The write that tools see has no right side, or they might take it for an assignment.
        let statements = vec![self.add(nodes::Assignment { slot, value }, span, Tags::empty())];
        let Some(result) = self.arrival(variable) else {
            return statements.into_iter().next();
        };
        Some(self.add(nodes::Block { statements, result, slots: Vec::new() }, span, Tags::empty()))
    }

    /// Lets tools see that a variable has got its value.
    fn arrival(&mut self, variable: &Rc<Variable>) -> Option<Child> {
        let is_seen = self.origin == Origin::User && !variable.name.is_empty();
        is_seen.then(|| self.read(variable, variable.declared, Tags::WRITE))
    }
}
