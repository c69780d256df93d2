//! The engine's function for each piece of code. Most of the library never runs, and most
//! arguments are never suspended, so a function is only built when something needs it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use seaglass_engine::{Definition, Engine, Value};

use super::World;
use crate::program::Code;

/// Builds the tree of a function.
pub(crate) type Define = fn(&Engine, Value, Rc<Code>);

pub(super) struct Functions {
    define: Define,
    /// By the address of the code, which the entry keeps.
    declared: RefCell<FxHashMap<*const Code, (Value, Rc<Code>)>>,
    /// Building one function asks for those that it calls. They wait here, so nothing recurses.
    undefined: RefCell<Vec<(Value, Rc<Code>)>>,
    is_defining: Cell<bool>,
}

impl Functions {
    pub(super) fn new(define: Define) -> Self {
        let (declared, undefined) = Default::default();
        Self { define, declared, undefined, is_defining: Cell::new(false) }
    }
}

impl World {
    pub(crate) fn function(&self, engine: &Engine, code: &Rc<Code>) -> Value {
        let functions = &self.functions;
        if let Some(&(known, _)) = functions.declared.borrow().get(&Rc::as_ptr(code)) {
            return known;
        }
        let function = engine.anonymous_function(&code.name);
        functions.declared.borrow_mut().insert(Rc::as_ptr(code), (function, Rc::clone(code)));
        functions.undefined.borrow_mut().push((function, Rc::clone(code)));
        if !functions.is_defining.replace(true) {
            let next = || functions.undefined.borrow_mut().pop();
            while let Some((function, code)) = next() {
                (functions.define)(engine, function, code);
            }
            functions.is_defining.set(false);
        }
        function
    }

    /// One of the library's top-level functions.
    pub(crate) fn library_function(&self, engine: &Engine, name: &str) -> Value {
        self.function(engine, self.program.code(self.program.library_function(name)))
    }

    /// The code that a definition was made of.
    pub(crate) fn code_of(&self, engine: &Engine, definition: &Definition) -> Option<Rc<Code>> {
        let is_it = |function| {
            engine.definition(function).is_some_and(|own| std::ptr::eq(&*own, definition))
        };
        let declared = self.functions.declared.borrow();
        declared.values().find(|&&(function, _)| is_it(function)).map(|(_, code)| Rc::clone(code))
    }
}
