//! Lists to functions.
//!
//! The engine may want several trees of one function, so the result is a *recipe* for a tree.

use std::collections::HashMap;
use std::rc::Rc;

use seaglass_engine::Mutability::Final;
use seaglass_engine::{
    CallKind, CallSite, Capture, Child, Engine, GuestError, Node, Root, Shape, Signature, Span,
    Tags, TreeBuilder, Value, Variable,
};

use crate::Pebble;
use crate::nodes::{Action, CLOSURES, If, Leaf, OWN_CLOSURE, Operator, Strict};
use crate::syntax::Syntax;

pub(crate) type Recipe = Box<dyn Fn(&mut TreeBuilder<'_>) -> Child>;
pub(crate) type Globals = HashMap<String, Rc<Root>>;

fn recipe<N: Node>(
    span: Span,
    tags: Tags,
    parts: Vec<Recipe>,
    make: impl Fn(Vec<Child>) -> N + 'static,
) -> Recipe {
    Box::new(move |builder| {
        let children = parts.iter().map(|part| part(builder)).collect();
        builder.child(make(children), span, tags)
    })
}

fn closure_shape(engine: &Engine, captures: &[Capture]) -> Result<Shape, GuestError> {
    let names = ["code"].into_iter().chain(captures.iter().map(|capture| &*capture.name));
    let members: Vec<_> = names.map(|name| (name, Final)).collect();
    Ok(engine.heap().record_shape("Closure", CLOSURES, &members)?)
}

/// Defines each `(define (name parameters...) body...)`.
pub(crate) fn define_all(engine: &Engine, program: &[Syntax]) -> Result<(), GuestError> {
    let (shape, mut functions) = (closure_shape(engine, &[])?, Vec::new());
    for whole in program {
        let [define, head, _, ..] = &whole.items[..] else {
            return Err(whole.error("expected a definition"));
        };
        let Some((name, parameters)) =
            head.items.split_first().filter(|_| define.text() == "define")
        else {
            return Err(whole.error("expected a definition"));
        };
        let code = engine.function(name.text());
        let closure = Rc::new(engine.heap().root(engine.heap().new_record(&shape, [code]).value()));
        engine.language_as::<Pebble>().globals.borrow_mut().insert(name.text().into(), closure);
        functions.push((code, signature(name.text(), parameters, whole), whole));
    }
    functions.into_iter().try_for_each(|(code, signature, whole)| {
        Scope::new(engine, &signature)?.define(code, whole)
    })
}

fn signature(name: &str, parameters: &[Syntax], whole: &Syntax) -> Signature {
    let named = parameters.iter().map(|name| Variable::new(name.text(), whole.section.span));
    let variables: Vec<_> = [Variable::new("", Span::default())].into_iter().chain(named).collect();
    Signature::new(name, Some(whole.section.clone()), variables.len(), variables)
}

fn mentions(syntax: &Syntax, name: &str) -> bool {
    syntax.text() == name || syntax.items.iter().any(|item| mentions(item, name))
}

/// What the names in one function mean.
pub(crate) struct Scope<'a> {
    engine: &'a Engine,
    function: &'a Signature,
    closure: Shape,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(engine: &'a Engine, function: &'a Signature) -> Result<Self, GuestError> {
        Ok(Self { engine, function, closure: closure_shape(engine, &function.captures)? })
    }

    fn define(&self, code: Value, whole: &Syntax) -> Result<(), GuestError> {
        let body = whole.items.iter().enumerate().skip(2).map(|(index, each)| {
            let kind =
                if index + 1 == whole.items.len() { CallKind::Tail } else { CallKind::Inner };
            self.translate(each, kind, Tags::STATEMENT)
        });
        let body = body.collect::<Result<_, _>>()?;
        let root = recipe(whole.section.span, Tags::ROOT, body, |body| Strict(Action::Last, body));
        self.engine.define_function(code, self.function.clone(), root);
        Ok(())
    }

    fn variable(&self, name: &str) -> Option<Leaf> {
        let local = self.function.variables.iter().rposition(|variable| *variable.name == *name);
        let captured = self.function.captures.iter().find(|capture| *capture.name == *name);
        local
            .map(Leaf::Local)
            .or(captured.map(|at| Leaf::Captured(self.closure.member(at.member).clone())))
    }

    fn constant(&self, value: Value) -> Leaf {
        Leaf::Constant(Rc::new(self.engine.heap().root(value)))
    }

    /// `kind` is that of a call whose value would be the expression's.
    pub(crate) fn translate(
        &self,
        syntax: &Syntax,
        kind: CallKind,
        tags: Tags,
    ) -> Result<Recipe, GuestError> {
        let (span, tags) = (syntax.section.span, tags | Tags::EXPRESSION);
        let inner = |each: &Syntax| self.translate(each, CallKind::Inner, Tags::empty());
        let all = |items: &[Syntax]| items.iter().map(inner).collect::<Result<_, _>>();
        let Some((head, rest)) = syntax.items.split_first() else {
            let (word, globals) =
                (syntax.text(), self.engine.language_as::<Pebble>().globals.borrow());
            let number = word.parse().ok().and_then(Value::small).map(|value| self.constant(value));
            let leaf =
                number.or(self.variable(word)).or(globals.get(word).cloned().map(Leaf::Constant));
            let leaf = leaf.ok_or_else(|| syntax.error(&format!("{word} is not defined")))?;
            return Ok(recipe(span, tags, vec![], move |_| leaf.clone()));
        };
        Ok(match (head.text(), rest) {
            ("if", [condition, yes, no]) => {
                let [yes, no] = [yes, no].map(|arm| self.translate(arm, kind, Tags::STATEMENT));
                recipe(span, tags, vec![inner(condition)?, yes?, no?], |parts| {
                    If(parts, <_>::default())
                })
            }
            (symbol @ ("+" | "-" | "*" | "<"), [_, _]) => {
                let symbol = char::from(symbol.as_bytes()[0]);
                recipe(span, tags, all(rest)?, move |operands| Operator(symbol, operands))
            }
            ("print", [_]) => recipe(span, tags, all(rest)?, |value| Strict(Action::Print, value)),
            ("lambda", [parameters, _, ..]) => self.lambda(&parameters.items, syntax, tags)?,
            _ => {
                let code = self.closure.member(0).clone();
                let call = move |parts| {
                    Strict(Action::Call(CallSite::of_kind(span, kind).into(), code.clone()), parts)
                };
                recipe(span, tags | Tags::CALL, all(&syntax.items)?, call)
            }
        })
    }

    /// Variables never change, so a closure takes copies of those that its text mentions.
    fn lambda(
        &self,
        parameters: &[Syntax],
        whole: &Syntax,
        tags: Tags,
    ) -> Result<Recipe, GuestError> {
        let own = self.function.variables.iter().map(|variable| &variable.name);
        let visible = own.chain(self.function.captures.iter().map(|capture| &capture.name));
        let taken: Vec<_> = visible.filter(|name| mentions(whole, name)).collect();
        let captures =
            (1..).zip(&taken).map(|(slot, &name)| Capture::new(name.clone(), OWN_CLOSURE, slot));
        let signature = signature("lambda", parameters, whole).capturing(captures.collect());
        let (code, scope) =
            (self.engine.anonymous_function("lambda"), Scope::new(self.engine, &signature)?);
        scope.define(code, whole)?;

        let span = whole.section.span;
        let leaves = [self.constant(code)]
            .into_iter()
            .chain(taken.iter().filter_map(|name| self.variable(name)));
        let members = leaves.map(|leaf| recipe(span, Tags::empty(), vec![], move |_| leaf.clone()));
        let shape = scope.closure;
        Ok(recipe(span, tags, members.collect(), move |members| {
            Strict(Action::Close(shape.clone()), members)
        }))
    }
}
