//! What the engine and its tools need to know about Enso.

mod identity;

use seaglass_engine::{
    Child, Definition, Engine, Family, GuestError, Identity, InterpreterSources, Kinds, Language,
    Shape, Span, Value, View,
};

use crate::program::TypeId;
use crate::world::{Sort, World, family};
use crate::{Enso, resolve, translate};

impl Language for Enso {
    fn id(&self) -> &'static str {
        "enso"
    }

    fn mime_type(&self) -> &'static str {
        "application/x-enso"
    }

    fn display(&self, engine: &Engine, value: Value) -> String {
        self.world.get().map_or_else(|| format!("{value:?}"), |world| world.describe(engine, value))
    }

    /// The types of records come from [`Language::view`].
    fn type_name(&self, value: Value) -> &'static str {
        match value.kind() {
            Kinds::SMALL | Kinds::BIG => "Integer",
            Kinds::TEXT => "Text",
            Kinds::BOOLEAN => "Boolean",
            Kinds::NULL => "Nothing",
            _ if value.as_float().is_some() => "Float",
            _ => "Any",
        }
    }

    fn view(&self, engine: &Engine, value: Value) -> Option<View> {
        let world = self.world.get()?;
        value.shape().filter(|_| value.as_float().is_none())?;
        let sort = world.sort_of(value);
        let type_name = match &sort {
            Sort::Type(_) | Sort::Eigentype(_) => "Type",
            Sort::Function(schema) if schema.code.is_thunk() => "Thunk",
            _ => &world.type_name(value),
        };
        let view = View::new(type_name, world.describe(engine, value));
        Some(match (value.as_vector(), value.as_record()) {
            (Some(vector), _) => view.with_items(vector),
            (_, Some(record)) if !matches!(sort, Sort::Instance(TypeId::ANY)) => {
                let shape = engine.heap().shape(record.shape());
                let named = shape.members().iter().filter(|member| !member.name().is_empty());
                view.with_parts(
                    named
                        .map(|member| (member.name().to_owned(), record.get(member.slot())))
                        .collect(),
                )
            }
            _ => view,
        })
    }

    fn family_name(&self, family: Family) -> Option<&'static str> {
        family::NAMES.iter().find(|(named, _)| *named == family).map(|&(_, name)| name)
    }

    fn has_floats(&self) -> bool {
        true
    }

    fn not_callable(&self, engine: &Engine, callee: Value) -> GuestError {
        GuestError::new(format!("A tool cannot call {}.", self.display(engine, callee)))
    }

    fn parse_expression(
        &self,
        engine: &Engine,
        text: &str,
        function: &Definition,
        place: Span,
    ) -> Result<Child, GuestError> {
        let world = World::of(engine);
        let host = world.code_of(engine, function);
        let visible =
            host.as_ref().map(|host| translate::visible_in(host, place)).unwrap_or_default();
        let thunk = resolve::detached(&world.program, text, &visible)?;
        Ok(translate::detached(engine, &thunk, host.as_ref(), place))
    }

    fn interpreter_sources(&self) -> &'static InterpreterSources {
        &crate::SOURCES
    }

    fn outline(&self, _: &Engine) -> String {
        self.world.get().map(|world| identity::outline(&world.program)).unwrap_or_default()
    }

    fn identify(&self, _: &Engine, value: Value) -> Option<Identity> {
        identity::of(self.world.get()?, value)
    }

    fn singleton(&self, engine: &Engine, key: &str) -> Option<Value> {
        identity::singleton(engine, self.world.get()?, key)
    }

    fn shape_named(&self, _: &Engine, key: &str) -> Option<Shape> {
        identity::shape(self.world.get()?, key)
    }
}
