//! Simple and advanced instruments. Both only watch, and both are adapters of a [`Listener`] or an
//! [`ExpressionListener`].

use std::rc::Rc;

use seaglass_heap::{Kinds, Value};

use super::{Attached, Event, Exited, ExpressionListener, Listener, Probe, Reaction};
use crate::{Definition, Engine, GuestError};

/// Hears that a node starts and ends, but cannot see the frame or tell split copies apart.
pub trait SimpleListener {
    /// Before the node runs.
    fn entered(&self, _probe: &Probe) {}

    /// After it has run, however it ended.
    fn exited(&self, _probe: &Probe, _how: Exited<'_>) {}
}

/// Hears what an advanced instrument's expression came to, before the node runs.
pub trait AdvancedListener {
    /// It has a value of a required kind.
    fn evaluated(&self, event: Event<'_>, value: Value);

    /// It does not parse, it failed, or its value is of another kind. The program goes on.
    fn failed(&self, event: Event<'_>, error: GuestError);
}

impl Probe {
    /// Attaches a simple instrument.
    pub fn attach_simple(
        self: &Rc<Self>,
        engine: &Engine,
        listener: Rc<dyn SimpleListener>,
    ) -> Attached {
        self.attach_listener(engine, Rc::new(Simple(listener)))
    }

    /// Attaches an advanced instrument: `expression`, in the guest language, runs in the node's
    /// frame whenever the node is entered, and is compiled inline with the program.
    ///
    /// Panics if the probe is not one of `function`'s.
    pub fn attach_advanced(
        self: &Rc<Self>,
        engine: &Engine,
        function: &Definition,
        expression: &str,
        required: Kinds,
        listener: Rc<dyn AdvancedListener>,
    ) -> Attached {
        assert!(std::ptr::eq(self.function(), function.signature()), "a probe of another function");
        match engine.language().parse_expression(engine, expression, function, self.span()) {
            Ok(tree) => {
                self.attach_expression(engine, tree, None, Rc::new(Advanced { required, listener }))
            }
            Err(error) => {
                let unparsed = Unparsed { message: error.to_string(), listener };
                self.attach_listener(engine, Rc::new(unparsed))
            }
        }
    }
}

struct Simple(Rc<dyn SimpleListener>);

impl Listener for Simple {
    fn entered(&self, event: Event<'_>) -> Reaction {
        self.0.entered(event.probe);
        Ok(None)
    }

    fn exited(&self, event: Event<'_>, how: Exited<'_>) -> Reaction {
        self.0.exited(event.probe, how);
        Ok(None)
    }
}

struct Advanced {
    required: Kinds,
    listener: Rc<dyn AdvancedListener>,
}

impl ExpressionListener for Advanced {
    fn evaluated(&self, event: Event<'_>, result: Result<Value, GuestError>) -> Reaction {
        match result {
            Ok(value) if value.is(self.required) => self.listener.evaluated(event, value),
            Ok(value) => {
                let found = event.engine.language().type_name(value);
                let message = format!("Expected {}, but the value is a {found}", self.required);
                self.listener.failed(event, GuestError::new(message));
            }
            Err(error) => self.listener.failed(event, error),
        }
        Ok(None)
    }
}

/// Stands in for an expression with a syntax error.
struct Unparsed {
    message: String,
    listener: Rc<dyn AdvancedListener>,
}

impl Listener for Unparsed {
    fn entered(&self, event: Event<'_>) -> Reaction {
        self.listener.failed(event, GuestError::new(&*self.message));
        Ok(None)
    }

    fn hears_exits(&self) -> bool {
        false
    }
}
