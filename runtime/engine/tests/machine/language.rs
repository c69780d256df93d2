//! A program is `(def name (parameters) body)...` and starts at `main`. `forms` has the rest.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::Mutability::{Final, Mutable};
use seaglass_engine::{
    Child, Definition, Engine, Family, GuestError, InterpreterSources, Language, Section, Shape,
    ShapeId, Signature, Source, Span, Tags, TreeBuilder, Value, Variable,
};

use crate::forms::{Form, Kind, Shapes};

pub(crate) const CLOSURES: Family = Family::new(0);
const DATA: Family = Family::new(1);

#[derive(Default)]
pub(crate) struct Bare {
    pub(crate) output: RefCell<String>,
    pub(crate) code_of_closures: RefCell<HashMap<ShapeId, Value>>,
}

impl Language for Bare {
    fn id(&self) -> &'static str {
        "bare"
    }

    fn mime_type(&self) -> &'static str {
        "text/plain"
    }

    fn display(&self, engine: &Engine, value: Value) -> String {
        show(engine, value, 3)
    }

    fn type_name(&self, _: Value) -> &'static str {
        "value"
    }

    fn not_callable(&self, _: &Engine, _: Value) -> GuestError {
        GuestError::new("not callable")
    }

    fn parse_expression(
        &self,
        _: &Engine,
        _: &str,
        _: &Definition,
        _: Span,
    ) -> Result<Child, GuestError> {
        Err(GuestError::new("no expressions"))
    }

    fn interpreter_sources(&self) -> &'static InterpreterSources {
        static NONE: InterpreterSources =
            InterpreterSources::new("", "", &include_dir::Dir::new("", &[]));
        &NONE
    }
}

fn show(engine: &Engine, value: Value, depth: usize) -> String {
    let parts: Vec<Value> = match (value.as_float(), value.as_record(), value.as_vector()) {
        (Some(float), ..) => return format!("{float:?}"),
        (_, Some(record), _) => (0..record.length()).map(|slot| record.get(slot)).collect(),
        (.., Some(vector)) => vector.iter().collect(),
        _ => return format!("{value:?}"),
    };
    let parts = parts
        .iter()
        .filter(|_| depth > 0)
        .map(|&part| format!(" {}", show(engine, part, depth - 1)));
    format!("({}{})", engine.heap().shape(value.shape().unwrap()).name(), parts.collect::<String>())
}

struct Syntax {
    word: String,
    items: Vec<Syntax>,
    span: Span,
}

fn read(text: &str, at: &mut usize) -> Option<Syntax> {
    let start = text.len() - text[*at..].trim_start().len();
    *at = start + text[start..].find(['(', ')', ' ', '\n'])?.max(1);
    let word = text[start..*at].to_owned();
    let items = match &*word {
        ")" => return None,
        "(" => std::iter::from_fn(|| read(text, at)).collect(),
        _ => Vec::new(),
    };
    Some(Syntax { word, items, span: (start..*at).into() })
}

/// A tree with its names resolved, from which any number of copies can be built.
struct Plan(Kind, Vec<Plan>, Span);

impl Plan {
    fn build(&self, builder: &mut TreeBuilder<'_>, shapes: &Rc<Shapes>) -> Child {
        let children = self.1.iter().map(|child| child.build(builder, shapes)).collect();
        let form = Form::new(builder, self.0.clone(), children, self.2, shapes);
        builder.child(form, self.2, Tags::EXPRESSION)
    }
}

/// Slot 0 of every function has its closure.
struct Scope<'a> {
    engine: &'a Engine,
    source: &'a Arc<Source>,
    shapes: &'a Rc<Shapes>,
    closure: Option<Shape>,
    slots: Vec<String>,
}

pub(crate) fn run(engine: &Engine, text: &str) -> Result<Value, GuestError> {
    let (heap, source, mut at) = (engine.heap(), &Source::new("test", None, text), 0);
    let shapes = &Rc::new(Shapes {
        pair: heap.record_shape("pair", DATA, &[("first", Final), ("rest", Final)])?,
        cell: heap.record_shape("cell", DATA, &[("content", Mutable)])?,
        vector: heap.vector_shape("vector", DATA)?,
    });
    while let Some(Syntax { items, span, .. }) = read(text, &mut at) {
        let scope = Scope { engine, source, shapes, closure: None, slots: Vec::new() };
        scope.define(engine.function(&items[1].word), &items[2], &items[3], span);
    }
    engine.call(engine.function("main"), &[])
}

impl Scope<'_> {
    fn define(mut self, function: Value, parameters: &Syntax, body: &Syntax, span: Span) {
        self.slots = [parameters]
            .into_iter()
            .chain(&parameters.items)
            .map(|name| name.word.clone())
            .collect();
        let (count, plan) = (self.slots.len(), self.plan(body));
        let variables = self.slots.iter().map(|name| Variable::new(&**name, span)).collect();
        let section = Section { source: Arc::clone(self.source), span };
        let name = self.engine.function_name(function).unwrap();
        let shapes = Rc::clone(self.shapes);
        let signature = Signature::new(name, Some(section), count, variables);
        self.engine
            .define_function(function, signature, move |builder| plan.build(builder, &shapes));
    }

    fn variable(&self, name: &str) -> Option<Kind> {
        let member =
            || self.closure.as_ref()?.members().iter().find(|member| member.name() == name);
        let local = self.slots.iter().rposition(|slot| slot == name).map(Kind::Local);
        local.or_else(|| member().cloned().map(Kind::Captured))
    }

    /// Plans `body` with one more variable, and returns that one's slot too.
    fn with_variable(&mut self, name: &Syntax, body: &Syntax) -> (usize, Plan) {
        let slot = self.slots.len();
        self.slots.push(name.word.clone());
        let plan = self.plan(body);
        self.slots[slot].clear();
        (slot, plan)
    }

    fn plan(&mut self, syntax: &Syntax) -> Plan {
        let Syntax { word, items, span } = syntax;
        let Some((head, operands)) = items.split_first() else {
            let small = word.parse().ok().and_then(Value::small).map(Kind::Constant);
            let number = small.or(word.parse().ok().map(Kind::Float));
            let kind = number.or_else(|| self.variable(word));
            return Plan(
                kind.unwrap_or_else(|| Kind::Constant(self.engine.function(word))),
                vec![],
                *span,
            );
        };
        let (kind, children) = match (&*head.word, operands) {
            ("fn", [parameters, body]) => self.closure(parameters, body, *span),
            ("let" | "try", [name, first, body]) => {
                let (first, (slot, body)) = (self.plan(first), self.with_variable(name, body));
                (
                    if head.word == "let" { Kind::Let(slot) } else { Kind::Try(slot) },
                    vec![first, body],
                )
            }
            ("loop", [name, first, body]) => {
                let (first, (slot, body)) = (self.plan(first), self.with_variable(name, body));
                (Kind::Loop(slot), vec![first, body])
            }
            (name, _) => {
                (Kind::Other(name.into()), operands.iter().map(|each| self.plan(each)).collect())
            }
        };
        Plan(kind, children, *span)
    }

    fn closure(&self, parameters: &Syntax, body: &Syntax, span: Span) -> (Kind, Vec<Plan>) {
        let words = self.source.text()[body.span.start..body.span.end].split(['(', ')', ' ', '\n']);
        let is_own = |name: &str| parameters.items.iter().any(|own| own.word == name);
        let captured =
            words.filter(|name| !name.is_empty() && !is_own(name) && self.variable(name).is_some());
        let mut members: Vec<_> = captured.map(|name| (name, Final)).collect();
        members.sort_by_key(|member| member.0);
        members.dedup();
        let shape = self.engine.heap().record_shape("closure", CLOSURES, &members).unwrap();
        let function = self.engine.anonymous_function("fn");
        self.engine
            .language_as::<Bare>()
            .code_of_closures
            .borrow_mut()
            .insert(shape.id(), function);
        let inner = Scope { closure: Some(shape.clone()), slots: Vec::new(), ..*self };
        inner.define(function, parameters, body, span);
        let reads =
            members.iter().map(|(name, _)| Plan(self.variable(name).unwrap(), vec![], span));
        (Kind::Closure(shape), reads.collect())
    }
}
