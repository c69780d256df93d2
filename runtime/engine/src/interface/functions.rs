//! The engine's interface for languages: naming, defining and calling functions.

use std::rc::Rc;
use std::sync::Arc;

use crate::engine::CallTarget;
use crate::engine::splitting::SplitState;
use crate::{
    CallKind, Child, Definition, Engine, GuestError, Signature, TreeBuilder, Value, interpret,
};

impl Engine {
    /// The function of this name, whether or not it has been defined.
    pub fn function(&self, name: &str) -> Value {
        self.named_function(name).unwrap_or_else(|| {
            let function = self.anonymous_function(name);
            self.functions.give_name(function, name);
            function
        })
    }

    /// The function of this name, if [`Engine::function`] has been asked for it.
    pub fn named_function(&self, name: &str) -> Option<Value> {
        self.functions.by_name(name)
    }

    /// A new function with no code yet. It shows this name, but cannot be found by it.
    pub fn anonymous_function(&self, name: &str) -> Value {
        let function = self.functions.add(name, self.budget());
        self.update_entries(function);
        function
    }

    /// The defined functions that can be found by their names, in the order of those.
    pub fn named_functions(&self) -> Vec<(Arc<str>, Value)> {
        self.functions.named()
    }

    /// The name of a value that is a function.
    pub fn function_name(&self, function: Value) -> Option<Arc<str>> {
        self.functions.name_of(function)
    }

    /// The code that a function has now.
    pub fn definition(&self, function: Value) -> Option<Rc<Definition>> {
        self.functions.definition(function)
    }

    /// The code that every defined function has now, in the order in which the names were first seen.
    pub fn definitions(&self) -> Vec<Rc<Definition>> {
        self.functions.definitions()
    }

    /// Gives the function of the signature's name new code. Calls that are under way finish with
    /// the old. `build` makes the tree, and must make the same one whenever it is called again.
    pub fn define(
        &self,
        signature: Signature,
        build: impl Fn(&mut TreeBuilder<'_>) -> Child + 'static,
    ) {
        self.define_function(self.function(&signature.name), signature, build);
    }

    /// Like [`Engine::define`], for any function of this engine. Panics for another value.
    pub fn define_function(
        &self,
        function: Value,
        signature: Signature,
        build: impl Fn(&mut TreeBuilder<'_>) -> Child + 'static,
    ) {
        let build = move |engine: &Engine, definition: &Definition| {
            build(&mut TreeBuilder::new(engine, Some(definition)))
        };
        let (function, definition) =
            self.functions.new_definition(function, signature, Box::new(build));
        let target = CallTarget::new(self, &definition, SplitState::default());
        let old = self.functions.install(&function, target, self.budget());
        self.update_entries(definition.function);
        if let Some(old) = old {
            self.invalidate(&function.same_target);
            self.code.discard_code_of(&old.definition);
        }
        self.hooks.announce(self, &definition);
    }

    /// Calls a guest function.
    pub fn call(&self, function: Value, arguments: &[Value]) -> Result<Value, GuestError> {
        interpret::call_function(self, function, CallKind::Inner, arguments)
    }
}
