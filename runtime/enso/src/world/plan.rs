//! What a call does, worked out once for each form of call and each class of callee: which method
//! it means, where each argument goes, which are evaluated, and whether the function is entered
//! or only gains arguments.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_engine::{Class, Engine, Exhausted, Member, Shape, Value};

use super::schema::Applied;
use super::{FunctionSchema, Sort, World};
use crate::program::{Check, Code, Constant, ConstructorId, MethodId, Origin, Role, TypeId};

/// All of a call that is not a value: `_.method _ name=_`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct CallForm {
    /// The method and who asks for it, if the callee is a receiver and not a function.
    pub(crate) method: Option<(Arc<str>, Origin)>,
    pub(crate) names: Vec<Option<Arc<str>>>,
    /// Whether it ends in `...`.
    pub(crate) holds_defaults: bool,
    /// Whether the callee is the result of a function that had no place for the arguments.
    pub(crate) is_of_leftovers: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FormId(pub(crate) usize);

pub(crate) struct Plan {
    /// For each argument, whether it is evaluated. The others are passed as thunks.
    pub(crate) evaluates: Vec<bool>,
    pub(crate) target: Target,
    pub(crate) inputs: Vec<Input>,
    /// For the first input, if an instance method was called on its type and so is handed its `self`.
    pub(crate) self_check: Option<Rc<Check>>,
    /// What the target's result is applied to, if anything.
    pub(crate) leftovers: Vec<(Option<Arc<str>>, Input)>,
    pub(crate) holds_defaults: bool,
    /// A function that does all this, once a call site that has no room for it has needed one.
    pub(crate) as_function: OnceCell<Value>,
}

/// Where a value comes from.
#[derive(Clone, PartialEq)]
pub(crate) enum Input {
    /// The function or the receiver itself.
    Callee,
    /// What a partial application holds.
    Held(Member),
    Argument(usize),
    Missing,
}

pub(crate) enum Target {
    Code(Rc<Code>),
    /// A parameter still lacks its argument, so the inputs make a new function.
    Curry(Shape),
    Field(ConstructorId, usize),
    Constant(Constant),
    /// A dataflow error is the result of whatever is done to it.
    Itself,
    Fail(Failure),
}

#[derive(Clone)]
pub(crate) enum Failure {
    NoSuchMethod(Arc<str>),
    NoSuchField(Arc<str>),
    NotInvokable,
    /// The same for a function's result, where the first leftover has this name.
    UnmatchedName(Arc<str>),
    Exhausted(Exhausted),
}

#[derive(Default)]
pub(super) struct Plans {
    forms: RefCell<Vec<CallForm>>,
    ids: RefCell<FxHashMap<CallForm, FormId>>,
    made: RefCell<FxHashMap<(FormId, Class), Rc<Plan>>>,
}

/// A function with the arguments that it has so far.
struct Application<'code> {
    code: &'code Rc<Code>,
    closure: Option<Input>,
    self_type: Option<TypeId>,
    parameters: Vec<Option<Input>>,
    leftovers: Vec<(Option<Arc<str>>, Input)>,
}

impl CallForm {
    /// A plan for what has no parameters of its own.
    fn simply(&self, target: Target) -> Plan {
        let arguments = self.names.iter().cloned().zip((0..).map(Input::Argument));
        let has_result = matches!(target, Target::Field(..) | Target::Constant(_));
        Plan {
            evaluates: vec![false; self.names.len()],
            target,
            inputs: Vec::new(),
            self_check: None,
            holds_defaults: self.holds_defaults,
            leftovers: arguments.filter(|_| has_result).collect(),
            as_function: OnceCell::new(),
        }
    }
}

impl<'code> Application<'code> {
    fn of_method(code: &'code Rc<Code>, receiver: Option<Input>) -> Self {
        let mut parameters = vec![None; code.formals.len()];
        parameters.iter_mut().take(1).for_each(|first| first.clone_from(&receiver));
        Self { code, closure: None, self_type: None, parameters, leftovers: Vec::new() }
    }

    fn of_function(FunctionSchema { code, shape, applied }: &'code FunctionSchema) -> Self {
        let Some(applied) = applied else {
            return Self { closure: Some(Input::Callee), ..Self::of_method(code, None) };
        };
        let mut held = shape.members().iter().cloned().map(Input::Held);
        let mut next_if = |is_held: bool| if is_held { held.next() } else { None };
        let closure = next_if(code.takes_closure());
        let parameters = applied.parameters.iter().map(|&given| next_if(given)).collect();
        let leftovers = applied.leftovers.iter().cloned().zip(held).collect();
        Self { code, closure, self_type: applied.self_type, parameters, leftovers }
    }

    /// Gives an argument to the first free parameter that it fits. Says whether it is evaluated.
    fn take(&mut self, name: Option<&Arc<str>>, input: Input) -> bool {
        let mut all = self.code.formals.iter().zip(&mut self.parameters);
        match all
            .find(|(formal, given)| given.is_none() && name.is_none_or(|name| *name == formal.name))
        {
            Some((formal, given)) => {
                *given = Some(input);
                !formal.is_suspended
            }
            None => {
                self.leftovers.push((name.cloned(), input));
                false
            }
        }
    }
}

impl World {
    pub(crate) fn form_id(&self, form: CallForm) -> FormId {
        *self.plans.ids.borrow_mut().entry(form).or_insert_with_key(|form| {
            let mut forms = self.plans.forms.borrow_mut();
            forms.push(form.clone());
            FormId(forms.len() - 1)
        })
    }

    pub(crate) fn plan(&self, engine: &Engine, id: FormId, callee: Class) -> Rc<Plan> {
        if let Some(known) = self.plans.made.borrow().get(&(id, callee)) {
            return Rc::clone(known);
        }
        let form = self.plans.forms.borrow()[id.0].clone();
        let plan = Rc::new(match (&form.method, self.sort(callee)) {
            (Some((name, origin)), sort) => self.plan_method(engine, &form, &sort, name, *origin),
            (None, Sort::Function(schema)) if !matches!(schema.code.role, Role::Autoscope(_)) => {
                self.apply(engine, &form, Application::of_function(&schema))
            }
            (None, Sort::Instance(TypeId::ERROR)) => form.simply(Target::Itself),
            (None, _) => {
                let name = form.names.first().cloned().flatten().filter(|_| form.is_of_leftovers);
                form.simply(Target::Fail(
                    name.map_or(Failure::NotInvokable, Failure::UnmatchedName),
                ))
            }
        });
        self.plans.made.borrow_mut().insert((id, callee), Rc::clone(&plan));
        plan
    }

    /// For a call of a method without a receiver.
    pub(crate) fn plan_known(&self, engine: &Engine, form: &CallForm, method: MethodId) -> Plan {
        self.apply(engine, form, Application::of_method(self.program.code(method), None))
    }

    fn plan_method(
        &self,
        engine: &Engine,
        form: &CallForm,
        receiver: &Sort,
        name: &Arc<str>,
        from: Origin,
    ) -> Plan {
        let program = &self.program;
        let instance_method =
            |on: TypeId| on.lineage().find_map(|id| program.method(id, name, false, from));
        let own_type = self.type_of(receiver);
        let as_type = match *receiver {
            Sort::Type(id) | Sort::Instance(id @ TypeId::NOTHING) => Some(id),
            _ => None,
        };
        if let Some(id) = as_type.and_then(|owner| program.constructor(owner, name)) {
            return match program.fields(id) {
                [] => form.simply(Target::Constant(Constant::Atom(id))),
                _ => self.plan_known(engine, form, program[id].function),
            };
        }
        if let Some(method) = as_type.and_then(|owner| program.method(owner, name, true, from)) {
            return self.plan_known(engine, form, method);
        }
        if let Sort::Atom(id) = *receiver
            && program.has_field(own_type, name)
        {
            return form.simply(
                match program.fields(id).iter().position(|field| field.name == *name) {
                    Some(index) => Target::Field(id, index),
                    None => Target::Fail(Failure::NoSuchField(Arc::clone(name))),
                },
            );
        }
        // `Error` is no subtype of `Any`, so a program reaches all of its methods statically.
        if as_type == Some(TypeId::ERROR)
            && from == Origin::User
            && let Some(method) = instance_method(TypeId::ERROR)
        {
            return self.plan_known(engine, form, method);
        }

        // `Any.to_text` is about the type `Any`, and `Any.to_text 5` is about 5.
        let brings_self = |&method: &MethodId| {
            let is_named = form.names.iter().any(|name| name.as_deref() == Some("self"));
            as_type == Some(TypeId::ANY)
                && (is_named || form.names.len() >= program[method].formals.len())
        };
        if let Some(method) = instance_method(own_type).filter(|method| !brings_self(method)) {
            let bound = Application::of_method(program.code(method), Some(Input::Callee));
            return self.apply(engine, form, bound);
        }
        match as_type.and_then(instance_method) {
            Some(method) => {
                let unbound = Application::of_method(program.code(method), None);
                let self_type = as_type.filter(|&id| id != TypeId::ANY);
                self.apply(engine, form, Application { self_type, ..unbound })
            }
            None if own_type == TypeId::ERROR => form.simply(Target::Itself),
            None => form.simply(Target::Fail(Failure::NoSuchMethod(Arc::clone(name)))),
        }
    }

    fn apply(&self, engine: &Engine, form: &CallForm, mut application: Application<'_>) -> Plan {
        let arguments = form.names.iter().enumerate();
        let evaluates =
            arguments.map(|(index, name)| application.take(name.as_ref(), Input::Argument(index)));
        let evaluates = evaluates.collect();
        let Application { code, closure, self_type, parameters, leftovers } = application;
        let mut inputs = Vec::from_iter(closure);
        let is_entered =
            code.formals.iter().zip(&parameters).all(|(formal, given)| {
                given.is_some() || formal.has_default && !form.holds_defaults
            });
        if is_entered {
            inputs.extend(parameters.into_iter().map(|given| given.unwrap_or(Input::Missing)));
            let self_check = self_type.filter(|_| inputs[0] != Input::Missing);
            let self_check = self_check.map(|id| Rc::new(Check::of_self(id)));
            let target = Target::Code(Rc::clone(code));
            return Plan { evaluates, inputs, self_check, leftovers, ..form.simply(target) };
        }
        let (names, waiting): (Vec<_>, Vec<_>) = leftovers.into_iter().unzip();
        let given = parameters.iter().map(Option::is_some).collect();
        let applied = Applied { parameters: given, leftovers: names, self_type };
        let target = match self.partial_schema(engine, code, &applied) {
            Ok(schema) => Target::Curry(schema.shape.clone()),
            Err(limit) => Target::Fail(Failure::Exhausted(limit)),
        };
        inputs.extend(parameters.into_iter().flatten().chain(waiting));
        Plan { evaluates, inputs, ..form.simply(target) }
    }
}
