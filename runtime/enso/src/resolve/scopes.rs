//! The state of resolving one method: which variables are visible, and which function has each.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_engine::{Section, Source, Span};

use crate::program::{
    Capture, Check, Code, Expression, Formal, Origin, Parameter, Program, Role, TypeId, Variable,
};
use crate::syntax::tree::{Name, Tree};
use crate::syntax::{Checked, error};

/// A closure is a record, and this leaves room in the largest.
const MOST_CAPTURES: usize = 900;

/// Where a method stands.
pub(super) struct Context<'a> {
    pub(super) source: &'a Arc<Source>,
    pub(super) origin: Origin,
    pub(super) owner: Option<TypeId>,
    pub(super) type_parameters: &'a [Name],
}

/// A variable, as the code that can see it knows it.
#[derive(Clone)]
pub(super) struct Binding {
    pub(super) variable: Rc<Variable>,
    /// How many functions were open when it was declared.
    level: usize,
    /// How many scopes were.
    scope: usize,
    /// Whether this is the right side of its own definition, where it is a cell to be filled.
    pub(super) is_early: bool,
}

/// A function that is being resolved.
pub(super) struct OpenFunction {
    pub(super) name: Arc<str>,
    /// The name of the nearest function that the program names.
    pub(super) scope_name: Arc<str>,
    pub(super) role: Role,
    pub(super) own: Option<Rc<Variable>>,
    pub(super) formals: Rc<[Formal]>,
    pub(super) parameters: Vec<Parameter>,
    pub(super) result: Option<Rc<Check>>,
    pub(super) has_statements: bool,
    pub(super) locals: Vec<Rc<Variable>>,
    captures: Vec<Capture>,
}

pub(super) struct Resolver<'a> {
    pub(super) program: &'a Program,
    pub(super) context: Context<'a>,
    functions: Vec<OpenFunction>,
    /// For each name, the innermost comes last.
    visible: FxHashMap<Arc<str>, Vec<Binding>>,
    /// The names that each open scope has declared.
    scopes: Vec<Vec<Arc<str>>>,
    /// The parameter that each `_` stands for, by its address.
    pub(super) blanks: FxHashMap<*const Tree, Binding>,
    /// The cells that have been read, by their address.
    pub(super) read_early: FxHashSet<*const Variable>,
    pub(super) lambdas: usize,
    /// How many tests of patterns lie round this place. Each is a level of the tree that runs.
    pub(super) pattern_depth: usize,
}

impl Variable {
    pub(super) fn plain(name: &Name, scope: Span) -> Self {
        Self {
            name: Arc::clone(&name.text),
            declared: name.span,
            scope,
            is_suspended: false,
            check: None,
        }
    }

    pub(super) fn hidden() -> Self {
        Self::plain(&Name::new("", Span::default()), Span::default())
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn new(program: &'a Program, context: Context<'a>) -> Self {
        Self {
            program,
            context,
            functions: Vec::new(),
            visible: FxHashMap::default(),
            scopes: vec![Vec::new()],
            blanks: FxHashMap::default(),
            read_early: FxHashSet::default(),
            lambdas: 0,
            pattern_depth: 0,
        }
    }

    pub(super) fn function(&mut self) -> &mut OpenFunction {
        self.functions.last_mut().expect("code is inside a function")
    }

    /// Resolves a function inside the present one. `work` gives its body.
    pub(super) fn in_function(
        &mut self,
        name: Arc<str>,
        role: Role,
        span: Span,
        work: impl FnOnce(&mut Self) -> Checked<Expression>,
    ) -> Checked<Rc<Code>> {
        let outer = self.functions.last().map(|outer| &outer.scope_name);
        self.functions.push(OpenFunction {
            scope_name: Arc::clone(outer.unwrap_or(&name)),
            name,
            role,
            own: None,
            formals: Rc::new([]),
            parameters: Vec::new(),
            result: None,
            has_statements: false,
            locals: Vec::new(),
            captures: Vec::new(),
        });
        let body = self.in_scope(work)?;
        let done = self.functions.pop().expect("it was pushed above");
        if done.captures.len() > MOST_CAPTURES {
            let message = format!("A function can use at most {MOST_CAPTURES} outer variables.");
            return error(span, message);
        }
        Ok(Rc::new(Code {
            name: done.name,
            section: Section { source: Arc::clone(self.context.source), span },
            origin: self.context.origin,
            role: done.role,
            formals: done.formals,
            parameters: done.parameters,
            captures: done.captures,
            own: done.own,
            locals: done.locals,
            has_statements: done.has_statements,
            result: done.result,
            body,
        }))
    }

    pub(super) fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.scopes.push(Vec::new());
        let result = work(self)?;
        for name in self.scopes.pop().unwrap_or_default() {
            self.visible.get_mut(&name).and_then(Vec::pop);
        }
        Ok(result)
    }

    /// A variable of the present function, not yet under any name.
    pub(super) fn binding(&self, variable: &Rc<Variable>) -> Binding {
        let (level, scope) = (self.functions.len(), self.scopes.len());
        Binding { variable: Rc::clone(variable), level, scope, is_early: false }
    }

    /// Gives a variable a slot in the present function.
    pub(super) fn new_local(&mut self, variable: Variable) -> Rc<Variable> {
        let variable = Rc::new(variable);
        self.function().locals.push(Rc::clone(&variable));
        variable
    }

    /// Lets the name mean the variable for the rest of the scope.
    pub(super) fn reveal(&mut self, name: &Arc<str>, binding: Binding) {
        self.visible.entry(Arc::clone(name)).or_default().push(binding);
        self.scopes.last_mut().expect("there is always a scope").push(Arc::clone(name));
    }

    pub(super) fn check_is_new(&self, name: &Name) -> Checked<()> {
        match self.look_up(&name.text) {
            Some(earlier) if earlier.scope == self.scopes.len() => {
                error(name.span, format!("The variable `{}` is being redefined.", name.text))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn declare(&mut self, name: &Name, variable: &Rc<Variable>) -> Checked<()> {
        self.check_is_new(name)?;
        self.reveal(&name.text, self.binding(variable));
        Ok(())
    }

    pub(super) fn look_up(&self, name: &str) -> Option<Binding> {
        self.visible.get(name)?.last().cloned()
    }

    /// Makes each function between here and the variable's own capture it.
    pub(super) fn capture(&mut self, binding: &Binding, first_use: Span) {
        let is_it = |other: &Capture| Rc::ptr_eq(&other.variable, &binding.variable);
        for function in self.functions[binding.level..].iter_mut().rev() {
            if function.captures.len() > MOST_CAPTURES || function.captures.iter().any(is_it) {
                break;
            }
            function.captures.push(Capture { variable: Rc::clone(&binding.variable), first_use });
        }
    }
}
