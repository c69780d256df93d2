//! The state of one run, and what the engine's tools need to know about SL.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};

use seaglass_engine::{
    Child, Definition, Engine, Exhausted, GuestError, InterpreterSources, Language, Root, Source,
    Span, Value,
};

use crate::values::{self, Style, Type};
use crate::{errors, syntax, translate};

/// Literals that are shared are never freed, so these limit them.
const LONGEST_NAME: usize = 32;
const MOST_NAMES: usize = 4096;

/// SimpleLanguage, with the streams that a program reads and prints to.
pub struct SimpleLanguage {
    pub(crate) input: RefCell<Box<dyn BufRead>>,
    pub(crate) output: RefCell<Box<dyn Write>>,
    /// Functions need no root.
    pub(crate) shutdown_hooks: RefCell<Vec<Value>>,
    /// The length of the text of all functions that are defined now.
    pub(crate) code_bytes: Cell<usize>,
    names: RefCell<HashMap<Box<str>, Root>>,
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
            names: RefCell::default(),
        }
    }

    /// With the standard input and output of the process.
    pub fn on_standard_streams() -> Self {
        Self::new(BufReader::new(io::stdin()), io::stdout())
    }

    /// Short literals that are equal are one string, so a cache finds such a key by its address.
    pub(crate) fn text_literal(&self, engine: &Engine, text: &str) -> Result<Value, Exhausted> {
        if let Some(known) = self.names.borrow().get(text) {
            return Ok(known.get());
        }
        let (value, mut names) = (engine.heap().new_text(text)?, self.names.borrow_mut());
        if text.len() <= LONGEST_NAME && names.len() < MOST_NAMES {
            engine.heap().declare_name(text);
            names.insert(text.into(), engine.heap().root(value));
        }
        Ok(value)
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
