//! Expressions and statements, but for calls and `case`.

use std::rc::Rc;

use seaglass_engine::Span;

use super::declare::formals;
use super::names;
use super::scopes::{Binding, Resolver};
use crate::program::{Constant, Expression, Form, Global, Parameter, Role, TypeId, Variable};
use crate::syntax::tree::{Definition, Kind, Literal, Name, Statement, Tree};
use crate::syntax::{self, Checked, error, outside_core};

/// The blanks that turn this very expression into a function.
fn direct_blanks(tree: &Tree) -> Vec<&Tree> {
    let operands: Vec<&Tree> = match &*tree.kind {
        Kind::Method(operand, _) | Kind::Case(operand, _) | Kind::Typed(operand, _) => {
            vec![operand]
        }
        Kind::Held(call) => return direct_blanks(call),
        Kind::Operator(left, _, right) => vec![left, right],
        Kind::Vector(items) => items.iter().collect(),
        Kind::If(condition, branches) => [condition].into_iter().chain(branches).collect(),
        Kind::Apply(callee, arguments) => {
            // `_.f 1` is a function, whereas in `.f 1` the function is applied.
            let first = match &*callee.kind {
                Kind::Method(receiver, _) if !receiver.is_implied() => receiver,
                _ => callee,
            };
            [first].into_iter().chain(arguments.iter().map(|each| each.as_argument().1)).collect()
        }
        _ => Vec::new(),
    };
    operands.into_iter().filter(|operand| matches!(*operand.kind, Kind::Blank)).collect()
}

impl Resolver<'_> {
    pub(super) fn expression(&mut self, tree: &Tree) -> Checked<Expression> {
        let blanks = direct_blanks(tree);
        if blanks.is_empty() {
            return self.without_blanks(tree);
        }
        let name = self.lambda_name();
        let code = self.in_function(name, Role::Lambda, tree.span, |this| {
            let syntax = blanks.iter().map(|blank| syntax::Parameter::unnamed(blank.span));
            this.function().formals = formals(&syntax.collect::<Vec<_>>());
            for blank in blanks {
                let variable = Rc::new(Variable::hidden());
                this.blanks.insert(blank, this.binding(&variable));
                let parameter =
                    Parameter { span: blank.span, variable, default: None, evaluator: None };
                this.function().parameters.push(parameter);
            }
            this.without_blanks(tree)
        })?;
        Ok(Expression::new(tree.span, Form::Closure(code)))
    }

    /// Whether its value can stand for its thunk: it has no effect, cannot fail and is quick.
    pub(super) fn is_ready(&self, tree: &Tree) -> bool {
        let tree = tree.ungrouped();
        match &*tree.kind {
            Kind::Literal(_) | Kind::Arrow(..) | Kind::Blank | Kind::Autoscope(_) => true,
            _ if !direct_blanks(tree).is_empty() => true,
            Kind::Name(name)
                if let Some(Binding { variable, is_early, .. }) = self.look_up(&name.text) =>
            {
                !is_early && !variable.is_suspended
            }
            _ => match self.global(tree) {
                Ok(Some(Global::Type(_))) => true,
                Ok(Some(Global::Constructor(id))) => self.program.fields(id).is_empty(),
                _ => false,
            },
        }
    }

    /// What a name or a path means, if it is no variable and that is known before the program runs.
    pub(super) fn global(&self, tree: &Tree) -> Checked<Option<Global>> {
        let (program, origin) = (self.program, self.context.origin);
        match &*tree.kind {
            Kind::Name(name) if self.look_up(&name.text).is_some() => Ok(None),
            Kind::Name(name) if &*name.text == "Self" => match self.context.owner {
                Some(owner) => Ok(Some(Global::Type(owner))),
                None => error(name.span, "`Self` can only be used in the definitions of a type."),
            },
            Kind::Name(name) => names::required(program, origin, name).map(Some),
            // Only a capital goes on, or a long chain of calls would be walked at each of its links.
            Kind::Method(outer, name) if outer.last_name().is_some_and(Name::is_capitalised) => {
                Ok(self
                    .global(outer)?
                    .and_then(|outer| names::inside(program, origin, outer, name)))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn without_blanks(&mut self, tree: &Tree) -> Checked<Expression> {
        let span = tree.span;
        let kind = match &*tree.kind {
            Kind::Group(inner) => return self.expression(inner),
            Kind::Literal(literal) => Form::Constant(Constant::Literal(literal.clone())),
            Kind::Name(name) if let Some(binding) = self.look_up(&name.text) => {
                return Ok(self.mention(&binding, span));
            }
            Kind::Blank => match self.blanks.get(&std::ptr::from_ref(tree)).cloned() {
                Some(binding) => return Ok(self.mention(&binding, span)),
                // By itself, a blank is the function that gives its argument back.
                None => return Ok(self.library_call("identity", Vec::new(), span)),
            },
            Kind::Name(_) | Kind::Method(..) | Kind::Autoscope(_) => {
                return self.call(tree, &[], span);
            }
            Kind::Apply(callee, arguments) => return self.call(callee, arguments, span),
            Kind::Operator(left, name, right) => return self.operator(left, name, right, span),
            Kind::If(condition, branches) => return self.conditional(condition, branches, span),
            Kind::TailCall(inner) => return self.tail_call(inner),
            Kind::Held(inner) => return self.held_call(inner, span),
            Kind::Arrow(..) => return self.closure(&tree.as_lambda()?, None, span),
            Kind::Case(subject, branches) => self.case(subject, branches)?,
            Kind::Vector(items) => Form::Vector(
                items.iter().map(|item| self.expression(item)).collect::<Checked<_>>()?,
            ),
            Kind::Typed(value, types) => {
                let value = self.expression(value)?;
                let Some(check) = self.check(types, "expression".to_owned())? else {
                    return Ok(value);
                };
                Form::Check { value, check }
            }
            Kind::Block(statements) => {
                let earlier = self.function().locals.len();
                let statements = self.in_scope(|this| this.statements(statements, span))?;
                let is_own = |variable: &&Rc<Variable>| variable.scope.end == span.end;
                let variables = self.function().locals[earlier..].iter().filter(is_own);
                Form::Block { statements, variables: variables.cloned().collect() }
            }
            Kind::Builtin(_) => return outside_core(span, "The annotation `@Builtin_Method`"),
            Kind::Suspended(_) => return error(span, "Only a parameter can be marked with `~`."),
            Kind::Named(..) => return error(span, "A definition needs a line of its own."),
        };
        Ok(Expression::new(span, kind))
    }

    fn mention(&mut self, binding: &Binding, span: Span) -> Expression {
        self.capture(binding, span);
        let read = Expression::new(span, Form::Read(Rc::clone(&binding.variable)));
        if binding.is_early {
            self.read_early.insert(Rc::as_ptr(&binding.variable));
            return self.library_call("read_cell", vec![read], span);
        }
        if binding.variable.is_suspended { Self::forced(read, &binding.variable) } else { read }
    }

    /// A suspended variable's type is checked each time that it is evaluated.
    pub(super) fn forced(value: Expression, variable: &Variable) -> Expression {
        let span = value.span;
        let value = Expression::new(span, Form::Force { value, is_tail_call: false });
        match variable.check.clone() {
            Some(check) => Expression::new(span, Form::Check { value, check }),
            None => value,
        }
    }

    /// What the program does not write has an empty span.
    pub(super) fn implied(constant: Constant, at: usize) -> Expression {
        Expression::new(Span { start: at, end: at }, Form::Constant(constant))
    }

    pub(super) fn statements(
        &mut self,
        all: &[Statement],
        block: Span,
    ) -> Checked<Vec<Expression>> {
        self.function().has_statements = true;
        let mut resolved = Vec::new();
        for statement in all {
            resolved.push(match statement {
                Statement::Expression(tree) => self.expression(tree)?.into_statement(),
                Statement::Definition(syntax) => self.definition(syntax, block)?.into_statement(),
            });
        }
        if !matches!(all.last(), Some(Statement::Expression(_))) {
            resolved.push(Self::implied(Constant::Type(TypeId::NOTHING), block.end));
        }
        Ok(resolved)
    }

    fn definition(&mut self, syntax: &Definition, block: Span) -> Checked<Expression> {
        let (name, span) = (&syntax.name, syntax.span);
        if let Some(owner) = syntax.owner.first() {
            return error(owner.span, "A method of a type can only be defined at the top level.");
        }
        if &*name.text == "_" {
            return self.expression(&syntax.body);
        }
        self.check_is_new(name)?;
        let header = syntax.header()?;
        let is_suspended =
            header.parameters.is_empty() && matches!(*header.body.kind, Kind::Block(_));
        let value = match is_suspended || !header.parameters.is_empty() {
            true => self.closure(&header, Some(name), span)?,
            false => self.right_side(syntax)?,
        };
        let scope = Span { end: block.end, ..span };
        let variable = self.new_local(Variable { is_suspended, ..Variable::plain(name, scope) });
        self.declare(name, &variable)?;
        Ok(Expression::new(span, Form::Bind { variable, value }))
    }

    /// A variable can be used in its own definition, as in `s = Stream.Next 1 (f s)`. There it is
    /// a cell, which is filled when the value is known.
    fn right_side(&mut self, syntax: &Definition) -> Checked<Expression> {
        let (name, span) = (&syntax.name.text, syntax.body.span);
        let cell = Rc::new(Variable::hidden());
        let mut value = self.in_scope(|this| {
            let mut binding = this.binding(&cell);
            binding.is_early = true;
            this.reveal(name, binding);
            this.expression(&syntax.body)
        })?;
        if let Some(result) = &syntax.result
            && let Some(check) = self.check(result, format!("the result of `{name}`"))?
        {
            value = Expression::new(span, Form::Check { value, check });
        }
        if !self.read_early.remove(&Rc::as_ptr(&cell)) {
            return Ok(value);
        }
        self.function().locals.push(Rc::clone(&cell));
        let start = Span { end: span.start, ..span };
        let name = Self::implied(Constant::Literal(Literal::Text(name.to_string())), span.start);
        let empty = self.library_call("new_cell", vec![name], start);
        let read = Expression::new(start, Form::Read(Rc::clone(&cell)));
        let statements = vec![
            Expression::new(start, Form::Bind { variable: Rc::clone(&cell), value: empty }),
            self.library_call("fill_cell", vec![read, value], span),
        ];
        Ok(Expression::new(span, Form::Block { statements, variables: vec![cell] }))
    }
}
