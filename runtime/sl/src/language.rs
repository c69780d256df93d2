//! What the engine's tools need to know about SL.

use seaglass_engine::{
    Child, Definition, Engine, GuestError, InterpreterSources, Language, Source, Span, Value,
};

use crate::values::{self, Style, Type};
use crate::{SimpleLanguage, errors, syntax, translate};

impl Language for SimpleLanguage {
    fn id(&self) -> &'static str {
        "sl"
    }

    fn mime_type(&self) -> &'static str {
        "application/x-sl"
    }

    fn display(&self, engine: &Engine, value: Value) -> String {
        values::describe(engine, value, Style::Printed)
    }

    fn type_name(&self, value: Value) -> &'static str {
        Type::of(value).map_or("Type", Type::name)
    }

    fn not_callable(&self, engine: &Engine, callee: Value) -> GuestError {
        errors::undefined_function(engine, [callee])
    }

    fn parse_expression(
        &self,
        engine: &Engine,
        text: &str,
        function: &Definition,
        place: Span,
    ) -> Result<Child, GuestError> {
        let variables = function.signature().variables.iter().enumerate();
        let in_scope = variables.filter(|(_, variable)| variable.scope.contains(place));
        let visible: Vec<(&str, usize)> =
            in_scope.map(|(slot, variable)| (&*variable.name, slot)).collect();
        let source = Source::new("(expression)", None, text);
        let expression = syntax::parse_expression(source.text(), &visible)
            .map_err(|error| errors::syntax(&source, &error))?;
        Ok(translate::detached_expression(engine, &expression, function.signature(), place))
    }

    fn interpreter_sources(&self) -> &'static InterpreterSources {
        &crate::SOURCES
    }
}
