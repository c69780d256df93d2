//! Calls, and all that is sugar for one: operators, `if` and autoscoped constructors.

use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::Span;

use super::declare::formals;
use super::scopes::Resolver;
use crate::program::{
    Argument, Callee, Constant, Expression, Form, Global, MethodId, Operand, Parameter, Role,
    TypeId, Variable,
};
use crate::syntax::tree::{Kind, Name, Tree};
use crate::syntax::{self, Checked, outside_core};

/// The methods of the collections whose first parameter is a predicate.
const TAKE_A_CONDITION: [&str; 7] =
    ["all", "any", "filter", "find", "index_of", "last_index_of", "partition"];

fn call(callee: Callee, arguments: Vec<Argument>, span: Span) -> Expression {
    let kind = Form::Call { callee, arguments, is_tail_call: false, holds_defaults: false };
    Expression::new(span, kind)
}

impl Resolver<'_> {
    /// A call of one of the library's helpers, which takes its arguments strictly.
    pub(super) fn library_call(
        &self,
        name: &str,
        values: Vec<Expression>,
        span: Span,
    ) -> Expression {
        let argument = |value| Argument { name: None, operand: Operand::Ready(value) };
        let callee = Callee::Known(self.program.library_function(name));
        call(callee, values.into_iter().map(argument).collect(), span)
    }

    /// `first` is the position of the first, which counts a receiver as 0.
    fn arguments<'tree>(
        &mut self,
        trees: impl IntoIterator<Item = &'tree Tree>,
        first: usize,
    ) -> Checked<Vec<Argument>> {
        let argument = |(position, tree): (usize, &Tree)| {
            let (name, value) = tree.as_argument();
            let name = name.map(|name| Arc::clone(&name.text));
            if self.is_ready(value) {
                return Ok(Argument { name, operand: Operand::Ready(self.expression(value)?) });
            }
            let label = name.as_deref().map_or_else(|| position.to_string(), String::from);
            Ok(Argument {
                name,
                operand: Operand::Deferred(self.thunk(value.ungrouped(), &label)?),
            })
        };
        (first..).zip(trees).map(argument).collect()
    }

    /// Also a mere mention of a method or a global name, which is a call without arguments.
    pub(super) fn call(
        &mut self,
        callee: &Tree,
        arguments: &[Tree],
        span: Span,
    ) -> Checked<Expression> {
        let constant = |constant| Expression::new(callee.span, Form::Constant(constant));
        let function = match (self.global(callee)?, &*callee.kind) {
            (Some(Global::Method(id)), _) => return self.known_call(id, arguments, span),
            (Some(Global::Constructor(id)), _) if self.program.fields(id).is_empty() => {
                constant(Constant::Atom(id))
            }
            (Some(Global::Constructor(id)), _) => {
                return self.known_call(self.program[id].function, arguments, span);
            }
            (Some(Global::Type(id)), _) => constant(Constant::Type(id)),
            (Some(Global::Namespace | Global::Outside), _) => return self.outside_core(callee),
            (None, Kind::Autoscope(name)) => return self.autoscope(name, arguments, span),
            (None, Kind::Method(receiver, name))
                if arguments.is_empty() || !receiver.is_implied() =>
            {
                self.refuse_filter_condition(&name.text, arguments)?;
                return self.method_call(receiver, &name.text, arguments, span);
            }
            (None, _) => self.expression(callee)?,
        };
        if arguments.is_empty() {
            return Ok(function);
        }
        Ok(call(Callee::Function(function), self.arguments(arguments, 0)?, span))
    }

    /// For a path that leads to no type of the library.
    pub(super) fn outside_core<T>(&self, path: &Tree) -> Checked<T> {
        let text = &self.context.source.text()[path.span.start..path.span.end];
        outside_core(path.span, &format!("`{text}`"))
    }

    /// In Enso, the `..Greater 1` of `v.filter (..Greater 1)` is a `Filter_Condition`.
    fn refuse_filter_condition(&self, method: &str, arguments: &[Tree]) -> Checked<()> {
        let is_condition = |(name, _): &(Option<&Name>, _)| {
            name.is_none_or(|name| matches!(&*name.text, "filter" | "condition"))
        };
        let program = self.program;
        if TAKE_A_CONDITION.contains(&method)
            && let Some((_, condition)) = arguments.iter().map(Tree::as_argument).find(is_condition)
            && let Some(name) = condition.autoscoped_name()
            && self.is_standard(method)
            && !program.all_types().any(|id| program.has_field(id, method))
        {
            return outside_core(name.span, &format!("The `Filter_Condition` `..{}`", name.text));
        }
        Ok(())
    }

    fn known_call(&mut self, id: MethodId, arguments: &[Tree], span: Span) -> Checked<Expression> {
        if self.program.is_atom_with_hole(id) {
            self.program.has_holes.set(true);
        }
        Ok(call(Callee::Known(id), self.arguments(arguments, 1)?, span))
    }

    fn method_call<'tree>(
        &mut self,
        receiver: &Tree,
        name: &str,
        arguments: impl IntoIterator<Item = &'tree Tree>,
        span: Span,
    ) -> Checked<Expression> {
        if name == "atom_with_hole" {
            self.program.has_holes.set(true);
        }
        let callee = Callee::Method(self.expression(receiver)?, name.into());
        Ok(call(callee, self.arguments(arguments, 1)?, span))
    }

    /// Whether a name has only the library's meaning, which can then be built into the code.
    fn is_standard(&self, name: &str) -> bool {
        !self.program.user_defines(name, self.program.all_types())
    }

    pub(super) fn operator(
        &mut self,
        left: &Tree,
        name: &Name,
        right: &Tree,
        span: Span,
    ) -> Checked<Expression> {
        let (method, is_or) = match &*name.text {
            "<|" if self.is_standard("<|") => return self.apply_to(left, right, span),
            "&&" if self.is_standard("&&") => ("&&", false),
            "||" if self.is_standard("||") => ("||", true),
            name => return self.method_call(left, name, [right], span),
        };
        let condition = self.expression(left)?;
        let right = self.expression(right)?;
        let decided =
            self.program.constructor(TypeId::BOOLEAN, if is_or { "True" } else { "False" });
        let decided =
            Self::implied(Constant::Atom(decided.expect("the library has both")), span.end);
        let branches = if is_or { [decided, right] } else { [right, decided] };
        Ok(Expression::new(span, Form::If { condition, branches, method }))
    }

    /// `f a <| b`. If `f` is known to need more than `a`, it is one call.
    fn apply_to(&mut self, left: &Tree, right: &Tree, span: Span) -> Checked<Expression> {
        let mut function = self.expression(left)?;
        let last = self.arguments([right], 1)?;
        if let Form::Call { callee: Callee::Known(id), arguments, holds_defaults: false, .. } =
            &mut *function.kind
            && arguments.iter().all(|argument| argument.name.is_none())
            && self.program[*id].formals.get(arguments.len()).is_some_and(|next| !next.has_default)
        {
            arguments.extend(last);
            return Ok(Expression { span, ..function });
        }
        Ok(call(Callee::Function(function), last, span))
    }

    pub(super) fn conditional(
        &mut self,
        condition: &Tree,
        branches: &[Tree],
        span: Span,
    ) -> Checked<Expression> {
        let method = if branches.len() == 1 { "if_then" } else { "if_then_else" };
        if !self.is_standard(method) {
            return self.method_call(condition, method, branches, span);
        }
        let condition = self.expression(condition)?;
        let then = self.expression(&branches[0])?;
        let otherwise = match branches.get(1) {
            Some(otherwise) => self.expression(otherwise)?,
            None => Self::implied(Constant::Type(TypeId::NOTHING), span.end),
        };
        Ok(Expression::new(span, Form::If { condition, branches: [then, otherwise], method }))
    }

    /// `..Name a b` is `type -> type.Name a b`. The check that it meets supplies the type.
    fn autoscope(&mut self, name: &Name, arguments: &[Tree], span: Span) -> Checked<Expression> {
        let root_name = format!("{}..{}", self.function().scope_name, name.text).into();
        let role = Role::Autoscope(Arc::clone(&name.text));
        let code = self.in_function(root_name, role, span, |this| {
            let variable = Rc::new(Variable::hidden());
            let owner = Expression::new(name.span, Form::Read(Rc::clone(&variable)));
            let function = this.function();
            function.formals = formals(&[syntax::Parameter::unnamed(name.span)]);
            function.parameters.push(Parameter {
                span: name.span,
                variable,
                default: None,
                evaluator: None,
            });
            let callee = Callee::Method(owner, Arc::clone(&name.text));
            Ok(call(callee, this.arguments(arguments, 1)?, span))
        })?;
        Ok(Expression::new(span, Form::Closure(code)))
    }

    /// `f a ...`, whose result may be a function that needs no more arguments.
    pub(super) fn held_call(&mut self, inner: &Tree, span: Span) -> Checked<Expression> {
        self.program.has_fully_applied_closures.set(true);
        let written = self.without_blanks(inner)?;
        let mut expression = match (&*written.kind, &*inner.kind) {
            (Form::Constant(Constant::Atom(_)), _) => return Ok(written),
            (Form::Call { .. }, Kind::Name(_) | Kind::Method(..) | Kind::Apply(..)) => written,
            _ => call(Callee::Function(written), Vec::new(), span),
        };
        if let Form::Call { holds_defaults, .. } = &mut *expression.kind {
            *holds_defaults = true;
        }
        Ok(Expression { span, ..expression })
    }

    pub(super) fn tail_call(&mut self, inner: &Tree) -> Checked<Expression> {
        let mut expression = self.expression(inner)?;
        if let Form::Force { is_tail_call, .. } | Form::Call { is_tail_call, .. } =
            &mut *expression.kind
        {
            *is_tail_call = true;
        }
        Ok(expression)
    }
}
