//! The state of one run, and what the engine's tools need to know about SL.

use std::cell::{Cell, RefCell};
use std::io::{self, BufRead, BufReader, Write};

use seaglass_engine::{
    Child, Definition, Engine, GuestError, InterpreterSources, Language, Source, Span, Value,
};

use crate::values::{self, Style, Type};
use crate::{errors, syntax, translate};

/// SimpleLanguage, with the streams that a program reads and prints to.
pub struct SimpleLanguage {
    pub(crate) input: RefCell<Box<dyn BufRead>>,
    pub(crate) output: RefCell<Box<dyn Write>>,
    /// Functions need no root.
    pub(crate) shutdown_hooks: RefCell<Vec<Value>>,
    /// The length of the text of all functions that are defined now.
    pub(crate) code_bytes: Cell<usize>,
}

impl SimpleLanguage {
    /// `println` writes each line to `output` in one piece, and flushes it.
    pub fn new(input: impl BufRead + 'static, output: impl Write + 'static) -> Self {
        let (input, output) = (Box::new(input), Box::new(output));
        Self {
            input: RefCell::new(input),
            output: RefCell::new(output),
            shutdown_hooks: RefCell::default(),
            code_bytes: Cell::new(0),
        }
    }

    /// With the standard input and output of the process.
    pub fn on_standard_streams() -> Self {
        Self::new(BufReader::new(io::stdin()), io::stdout())
    }

    pub(crate) fn of(engine: &Engine) -> &Self {
        engine.language_as()
    }
}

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
