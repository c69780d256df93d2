//! Methods, constructors, lambdas and thunks: their parameters and their bodies.

use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::Span;

use super::declare::{Body, BodySyntax, formals};
use super::scopes::Resolver;
use crate::program::{Code, ConstructorId, Expression, Form, Origin, Parameter, Role, Variable};
use crate::syntax::tree::{ConstructorDeclaration, Kind, Name, Tree};
use crate::syntax::{self, Checked, Header, outside_core};

impl Resolver<'_> {
    pub(super) fn method(&mut self, body: &Body) -> Checked<Rc<Code>> {
        let name = Arc::clone(&body.root_name);
        match &body.syntax {
            BodySyntax::Method(syntax) => {
                self.in_function(name, Role::Method, syntax.span, |this| {
                    this.parameters_and_body(&syntax.header()?, Some(&syntax.name), syntax.span)
                })
            }
            BodySyntax::Constructor(id, syntax) => {
                self.in_function(name, Role::Method, syntax.span, |this| {
                    this.constructor(*id, syntax)
                })
            }
        }
    }

    pub(super) fn detached(&mut self, tree: &Tree, visible: &[Rc<Variable>]) -> Checked<Rc<Code>> {
        visible.iter().for_each(|variable| self.reveal(&variable.name, self.binding(variable)));
        let name = self.context.source.name().into();
        self.in_function(name, Role::Argument, tree.span, |this| this.expression(tree))
    }

    fn constructor(
        &mut self,
        id: ConstructorId,
        syntax: &ConstructorDeclaration,
    ) -> Checked<Expression> {
        let fields = syntax.parameters()?;
        self.parameters(&fields, fields.len(), syntax.span)?;
        for (field, syntax) in fields.iter().enumerate().filter(|(_, field)| field.is_suspended) {
            let evaluator = self.field_evaluator(id, field, syntax.span)?;
            self.function().parameters[field].evaluator = Some(evaluator);
        }
        Ok(Expression::new(syntax.span, Form::Instantiate(id)))
    }

    /// A function of an atom and the thunk in one of its fields.
    fn field_evaluator(
        &mut self,
        constructor: ConstructorId,
        field: usize,
        span: Span,
    ) -> Checked<Rc<Code>> {
        let declared = Rc::clone(&self.function().parameters[field].variable);
        self.in_function(Arc::clone(&declared.name), Role::Method, span, |this| {
            let variables = [Variable::hidden(), Variable::hidden()].map(Rc::new);
            let thunk = Expression::new(span, Form::Read(Rc::clone(&variables[1])));
            let parameter = |variable| Parameter { span, variable, default: None, evaluator: None };
            this.function().parameters = variables.map(parameter).into();
            let value = Self::forced(thunk, &declared);
            Ok(Expression::new(span, Form::Remember { value, constructor, field }))
        })
    }

    /// The first `written` belong to one definition, and the rest to lambdas that were merged
    /// with it, which may hide them.
    fn parameters(
        &mut self,
        all: &[syntax::Parameter<'_>],
        written: usize,
        scope: Span,
    ) -> Checked<()> {
        self.function().formals = formals(all);
        for (index, syntax) in all.iter().enumerate() {
            let name = syntax.name.map_or("".into(), |name| Arc::clone(&name.text));
            let default = syntax.default.map(|default| match syntax.is_suspended {
                true => self.suspended(default, &name),
                false => self.in_scope(|this| this.expression(default)),
            });
            let check = syntax.check.map(|types| self.check(types, format!("`{name}`")));
            let variable = Rc::new(Variable {
                declared: syntax.name.map_or(syntax.span, |name| name.span),
                scope: if name.is_empty() { Span::default() } else { scope },
                name,
                is_suspended: syntax.is_suspended,
                check: check.transpose()?.flatten(),
            });
            match syntax.name {
                Some(name) if index < written => self.declare(name, &variable)?,
                Some(name) => self.reveal(&name.text, self.binding(&variable)),
                None => {}
            }
            let (span, default) = (syntax.span, default.transpose()?);
            self.function().parameters.push(Parameter { span, variable, default, evaluator: None });
        }
        Ok(())
    }

    fn parameters_and_body(
        &mut self,
        header: &Header<'_>,
        name: Option<&Name>,
        span: Span,
    ) -> Checked<Expression> {
        self.parameters(&header.parameters, header.written, span)?;
        if let Some((result, name)) = header.result.zip(name) {
            self.function().result =
                self.check(result, format!("the result of `{}`", name.text))?;
        }
        let body = header.body;
        match &*body.kind {
            Kind::Builtin(name) if self.context.origin == Origin::Library => {
                Ok(Expression::new(body.span, Form::Builtin(name.clone())))
            }
            Kind::Builtin(_) => outside_core(body.span, "The annotation `@Builtin_Method`"),
            // The parameters and the body share one scope, whose variables live as long as the frame.
            Kind::Block(statements) => {
                let statements =
                    self.statements(statements, Span { end: span.end, ..body.span })?;
                Ok(Expression::new(body.span, Form::Block { statements, variables: Vec::new() }))
            }
            _ => Ok(self.expression(body)?.into_statement()),
        }
    }

    pub(super) fn lambda_name(&mut self) -> Arc<str> {
        self.lambdas += 1;
        let number = self.lambdas;
        format!("{}<lambda-{number}>", self.function().scope_name).into()
    }

    /// A lambda, or a local function or suspended block, which can call itself by `name`.
    pub(super) fn closure(
        &mut self,
        header: &Header<'_>,
        name: Option<&Name>,
        span: Span,
    ) -> Checked<Expression> {
        let is_block = header.parameters.is_empty();
        let root_name = match name {
            Some(name) if is_block => Arc::clone(&name.text),
            Some(name) => format!("{}.{}", self.function().scope_name, name.text).into(),
            None => self.lambda_name(),
        };
        if !is_block && header.parameters.iter().all(|parameter| parameter.default.is_some()) {
            self.program.has_fully_applied_closures.set(true);
        }
        let role = if is_block { Role::SuspendedBlock } else { Role::Lambda };
        let code = self.in_function(Arc::clone(&root_name), role, span, |this| {
            if let Some(name) = name {
                let own = Variable { is_suspended: is_block, ..Variable::plain(name, span) };
                let own = Rc::new(own);
                this.declare(name, &own)?;
                this.function().own = Some(own);
                if !is_block {
                    this.function().scope_name = root_name;
                }
            }
            this.in_scope(|this| this.parameters_and_body(header, name, span))
        })?;
        Ok(Expression::new(span, Form::Closure(code)))
    }

    /// The code of an argument's thunk.
    pub(super) fn thunk(&mut self, tree: &Tree, label: &str) -> Checked<Rc<Code>> {
        let name = format!("{}<arg-{label}>", self.function().scope_name).into();
        self.in_function(name, Role::Argument, tree.span, |this| this.expression(tree))
    }

    fn suspended(&mut self, tree: &Tree, label: &str) -> Checked<Expression> {
        if self.is_ready(tree) {
            return self.expression(tree);
        }
        Ok(Expression::new(tree.span, Form::Closure(self.thunk(tree, label)?)))
    }
}
