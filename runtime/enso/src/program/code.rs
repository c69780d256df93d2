//! The code of one function, with all sugar gone and each name resolved.

use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::{Section, Span};

use super::{ConstructorId, MethodId, Origin, TypeId};
use crate::syntax::tree::Literal;

/// A method, a constructor, a lambda or a thunk.
pub(crate) struct Code {
    /// The name of its root, such as `Primes.next`.
    pub(crate) name: Arc<str>,
    pub(crate) section: Section,
    pub(crate) origin: Origin,
    pub(crate) role: Role,
    pub(crate) formals: Rc<[Formal]>,
    pub(crate) parameters: Vec<Parameter>,
    /// The variables of enclosing functions that it uses. Its closure has a copy of each.
    pub(crate) captures: Vec<Capture>,
    /// The variable by which a local function calls itself.
    pub(crate) own: Option<Rc<Variable>>,
    pub(crate) locals: Vec<Rc<Variable>>,
    pub(crate) has_statements: bool,
    pub(crate) result: Option<Rc<Check>>,
    pub(crate) body: Expression,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Role {
    /// It captures nothing, and so is called without a closure.
    Method,
    Lambda,
    /// A local variable that is defined by a block, which runs at each use.
    SuspendedBlock,
    /// An argument or a default, for a callee that wants it suspended.
    Argument,
    /// `..Name a b`, as a function of the type that it meets.
    Autoscope(Arc<str>),
}

/// What a caller has to know of a parameter.
#[derive(Clone)]
pub(crate) struct Formal {
    pub(crate) name: Arc<str>,
    pub(crate) is_suspended: bool,
    pub(crate) has_default: bool,
}

/// What the function itself has to know of it.
pub(crate) struct Parameter {
    pub(crate) span: Span,
    pub(crate) variable: Rc<Variable>,
    pub(crate) default: Option<Expression>,
    /// For a lazy field: the function that evaluates it and stores the outcome in the atom.
    pub(crate) evaluator: Option<Rc<Code>>,
}

/// It is told from others of its name by its address.
pub(crate) struct Variable {
    /// Empty if the program cannot name it.
    pub(crate) name: Arc<str>,
    /// Where its name is first written.
    pub(crate) declared: Span,
    pub(crate) scope: Span,
    /// Whether it may hold a thunk, which each use evaluates.
    pub(crate) is_suspended: bool,
    pub(crate) check: Option<Rc<Check>>,
}

pub(crate) struct Capture {
    pub(crate) variable: Rc<Variable>,
    pub(crate) first_use: Span,
}

/// A type that a value must have.
pub(crate) struct Check {
    pub(crate) types: Rc<[TypeId]>,
    /// What a message calls the value, such as "the result of `f`".
    pub(crate) subject: String,
}

pub(crate) struct Expression {
    pub(crate) span: Span,
    pub(crate) is_statement: bool,
    pub(crate) kind: Box<Form>,
}

#[derive(Clone)]
pub(crate) enum Constant {
    Literal(Literal),
    Type(TypeId),
    /// The one atom of a constructor without fields.
    Atom(ConstructorId),
}

pub(crate) enum Form {
    Constant(Constant),
    Read(Rc<Variable>),
    /// Evaluates what is a thunk, and passes anything else.
    Force {
        value: Expression,
        is_tail_call: bool,
    },
    Closure(Rc<Code>),
    Vector(Vec<Expression>),
    Call {
        callee: Callee,
        arguments: Vec<Argument>,
        is_tail_call: bool,
        /// With `...`, a parameter that has a default waits for its argument like any other.
        holds_defaults: bool,
    },
    /// Also `&&` and `||`. A condition that is no Boolean is said to lack `method`.
    If {
        condition: Expression,
        branches: [Expression; 2],
        method: &'static str,
    },
    Case {
        subject: Expression,
        variable: Rc<Variable>,
        branches: Vec<Branch>,
    },
    /// It has at least one statement. The variables die at its end.
    Block {
        statements: Vec<Expression>,
        variables: Vec<Rc<Variable>>,
    },
    Bind {
        variable: Rc<Variable>,
        value: Expression,
    },
    Check {
        value: Expression,
        check: Rc<Check>,
    },
    /// The whole of a function that is written in Rust.
    Builtin(String),
    /// The whole of a constructor.
    Instantiate(ConstructorId),
    /// Stores the outcome of `value` in a lazy field of the function's first parameter.
    Remember {
        value: Expression,
        constructor: ConstructorId,
        field: usize,
    },
}

pub(crate) enum Callee {
    Known(MethodId),
    Function(Expression),
    Method(Expression, Arc<str>),
}

pub(crate) struct Argument {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) operand: Operand,
}

/// Only the callee knows whether it wants an argument's value or a thunk.
pub(crate) enum Operand {
    /// Evaluating it does nothing that can be seen, so its value serves as both.
    Ready(Expression),
    /// The code of its thunk.
    Deferred(Rc<Code>),
}

pub(crate) struct Branch {
    pub(crate) span: Span,
    /// The whole pattern, from the outside in and from left to right.
    pub(crate) tests: Vec<Test>,
    pub(crate) variables: Vec<Rc<Variable>>,
    pub(crate) body: Expression,
}

pub(crate) struct Test {
    pub(crate) span: Span,
    pub(crate) subject: Rc<Variable>,
    pub(crate) pattern: Pattern,
}

pub(crate) enum Pattern {
    Bind(Rc<Variable>),
    Constant(Constant),
    /// With the variable that gets each field, if any does.
    Constructor(ConstructorId, Vec<Option<Rc<Variable>>>),
    Instance(Rc<[TypeId]>),
}

impl Check {
    pub(crate) fn of_self(expected: TypeId) -> Self {
        Self { types: Rc::new([expected]), subject: "`self`".to_owned() }
    }
}

impl Expression {
    pub(crate) fn new(span: Span, kind: Form) -> Self {
        Self { span, is_statement: false, kind: Box::new(kind) }
    }

    /// Marks where a debugger stops. Of a choice, that is what decides and then each way.
    pub(crate) fn into_statement(mut self) -> Self {
        self.mark_statement();
        self
    }

    fn mark_statement(&mut self) {
        match &mut *self.kind {
            Form::Block { .. } => {}
            Form::Case { subject, .. } => subject.mark_statement(),
            Form::If { condition, branches, method: "if_then" | "if_then_else" } => {
                condition.mark_statement();
                let written = branches.iter_mut().filter(|way| way.span.start < way.span.end);
                written.for_each(Self::mark_statement);
            }
            _ => self.is_statement = true,
        }
    }
}

impl Code {
    pub(crate) fn is_thunk(&self) -> bool {
        matches!(self.role, Role::SuspendedBlock | Role::Argument)
    }

    /// Whether it is an argument that needs no frame of its own. A callee that wants the value then
    /// gets it from this same code, run in the caller's frame.
    pub(crate) fn can_run_inline(&self) -> bool {
        self.role == Role::Argument && !self.has_statements
    }

    /// Whether its closure is passed before its parameters.
    pub(crate) fn takes_closure(&self) -> bool {
        self.role != Role::Method
    }
}
