//! The state of one run.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};

use seaglass_engine::{Engine, Exhausted, Root, Value};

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
