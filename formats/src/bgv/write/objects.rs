//! The encoding of the objects in the pool.
//!
//! A slot is chosen where its definition begins, but changes hands only where that ends, just as
//! in a reader. So the two agree even when one definition uses up more slots than there are.

use std::io;

use super::encoder::Encoder;
use crate::bgv::wire::{flavour, pool};
use crate::{Class, Method, NodeClass, SourcePosition, Value};

impl Encoder {
    pub(super) fn pooled(&mut self, object: &(impl Clone + Into<Value>)) -> io::Result<()> {
        self.object(&object.clone().into())
    }

    /// Writes a reference, or else a definition. Callers are written in a loop, not by recursion.
    pub(super) fn object(&mut self, object: &Value) -> io::Result<()> {
        let mut open = Vec::new();
        let mut next = Some(object.clone());
        while let Some(value) = next.take() {
            let Some(kind) = kind_of(&value) else {
                next = Some(value.to_string().into());
                continue;
            };
            if kind == pool::NULL {
                self.tag(kind)?;
            } else if let Some(slot) = self.pool.slot_of(&value) {
                self.tagged(kind, &slot.to_be_bytes())?;
            } else {
                let slot = self.pool.choose_slot();
                self.tagged(pool::DEFINITION, &slot.to_be_bytes())?;
                self.tag(kind)?;
                self.payload(&value)?;
                next = value.as_position().map(|position| position.caller().cloned().into());
                open.push((slot, value));
            }
        }
        for (slot, value) in open.into_iter().rev() {
            self.pool.store(slot, value);
        }
        Ok(())
    }

    /// For a source position, all but the caller.
    fn payload(&mut self, value: &Value) -> io::Result<()> {
        match value {
            Value::Enum(constant) => {
                self.pooled(&constant.class)?;
                self.int(constant.ordinal)
            }
            Value::Class(class) => self.class(class),
            Value::Method(method) => self.method(method),
            Value::NodeClass(class) => self.node_class(class),
            Value::Field(field) => {
                self.pooled(&field.class)?;
                self.pooled(&field.name)?;
                self.pooled(&field.type_name)?;
                self.int(field.modifiers)
            }
            Value::Signature(signature) => {
                self.short_count("parameters", signature.parameters.len())?;
                let mut types = signature.parameters.iter().chain([&signature.result]);
                types.try_for_each(|name| self.pooled(name))
            }
            Value::Position(position) => self.frame(position),
            Value::Node(id, class) => {
                self.int(*id)?;
                self.pooled(class)
            }
            string => self.blob(string.text().as_bytes()),
        }
    }

    fn class(&mut self, class: &Class) -> io::Result<()> {
        self.blob(class.name.as_bytes())?;
        let Some(constants) = &class.constants else { return self.tag(flavour::PLAIN) };
        self.tag(flavour::ENUM)?;
        self.count(constants.len())?;
        constants.iter().try_for_each(|name| self.pooled(name))
    }

    fn method(&mut self, method: &Method) -> io::Result<()> {
        self.pooled(&method.class)?;
        self.pooled(&method.name)?;
        self.pooled(&method.signature)?;
        self.int(method.modifiers)?;
        match &method.bytecode {
            Some(bytecode) => self.blob(bytecode),
            None => self.int(-1),
        }
    }

    fn node_class(&mut self, class: &NodeClass) -> io::Result<()> {
        self.pooled(&class.class)?;
        self.blob(class.template().as_bytes())?;
        for (ports, are_typed) in [(class.inputs(), true), (class.successors(), false)] {
            self.short_count("ports", ports.len())?;
            for port in ports {
                self.tag(port.is_list.into())?;
                self.pooled(&port.name)?;
                if are_typed {
                    self.pooled(&port.input_type)?;
                }
            }
        }
        Ok(())
    }

    fn frame(&mut self, frame: &SourcePosition) -> io::Result<()> {
        self.pooled(frame.method())?;
        self.int(frame.bci())?;
        for location in frame.locations() {
            self.pooled(&location.uri)?;
            self.blob(location.language.as_bytes())?;
            [location.line, location.start, location.end]
                .into_iter()
                .try_for_each(|number| self.int(number))?;
        }
        self.tag(pool::NULL)
    }
}

/// `None` for a value that can go into the pool only as its text.
fn kind_of(value: &Value) -> Option<u8> {
    Some(match value {
        Value::Null => pool::NULL,
        Value::String(_) => pool::STRING,
        Value::Enum(_) => pool::ENUM,
        Value::Class(_) => pool::CLASS,
        Value::Method(_) => pool::METHOD,
        Value::NodeClass(_) => pool::NODE_CLASS,
        Value::Field(_) => pool::FIELD,
        Value::Signature(_) => pool::SIGNATURE,
        Value::Position(_) => pool::POSITION,
        Value::Node(..) => pool::NODE,
        _ => return None,
    })
}
