//! What the engine and its tools need to know about a guest language.

use std::any::Any;

use seaglass_heap::{Family, Shape, Value};

use crate::{Child, Definition, Engine, GuestError, Identity, InterpreterSources, Span, View};

/// A guest language, with the state of one run. Its runtime functions get that state back
/// through [`Engine::language_as`].
pub trait Language: Any {
    /// A short id, such as `sl`.
    fn id(&self) -> &'static str;

    /// The MIME type of its sources.
    fn mime_type(&self) -> &'static str;

    /// A value as the program would print it.
    fn display(&self, engine: &Engine, value: Value) -> String;

    /// The name of a value's type.
    fn type_name(&self, value: Value) -> &'static str;

    /// The error for calling what is not a function, or a function that is not defined.
    fn not_callable(&self, engine: &Engine, callee: Value) -> GuestError;

    /// A tool's expression, as a tree that can run in a frame of `function` that is at `place`.
    fn parse_expression(
        &self,
        engine: &Engine,
        text: &str,
        function: &Definition,
        place: Span,
    ) -> Result<Child, GuestError>;

    /// The Rust code of its nodes.
    fn interpreter_sources(&self) -> &'static InterpreterSources;

    /// A value as tools show it, without running any of the program. If there is none they use
    /// [`Language::display`] and [`Language::type_name`].
    fn view(&self, _engine: &Engine, _value: Value) -> Option<View> {
        None
    }

    /// What dumps call one of its families of shapes.
    fn family_name(&self, _family: Family) -> Option<&'static str> {
        None
    }

    /// Whether a tool may hand the program a float.
    fn has_floats(&self) -> bool {
        false
    }

    /// All that gives the functions' code its meaning, such as types and the names of methods.
    /// What an earlier run computed is only reused while this stays the same.
    fn outline(&self, _engine: &Engine) -> String {
        String::new()
    }

    /// How a later run can get a record, a vector or host data again, if it can.
    fn identify(&self, _engine: &Engine, _value: Value) -> Option<Identity> {
        None
    }

    /// The value for the key of an [`Identity::Singleton`].
    fn singleton(&self, _engine: &Engine, _key: &str) -> Option<Value> {
        None
    }

    /// The shape for the key of an [`Identity::Instance`].
    fn shape_named(&self, _engine: &Engine, _key: &str) -> Option<Shape> {
        None
    }
}
