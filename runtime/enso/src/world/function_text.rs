//! The `to_text` of a function: its name, its place, and each parameter with what it has so far.
//!
//! `prices.total[prices.enso:3-5] self=prices items=[1, 2] tax=_`

use std::fmt::Write;
use std::rc::Rc;

use seaglass_engine::{Engine, Value};

use super::{FunctionSchema, World};
use crate::program::{Code, Role, TypeId};

impl World {
    pub(crate) fn function_text(
        &self,
        engine: &Engine,
        function: Value,
        schema: &FunctionSchema,
    ) -> String {
        let (code, applied) = (&schema.code, schema.applied.as_ref());
        if !matches!(code.role, Role::Method | Role::Lambda) {
            return self.describe(engine, function);
        }
        let mut text =
            match applied.and_then(|applied| applied.self_type).zip(code.name.split_once('.')) {
                Some((owner, (_, method))) => format!("{}.type.{method}", self.program[owner].name),
                None => code.name.to_string(),
            };
        let section = &code.section;
        let _ = write!(text, "[{section}-{}]", section.source.line_at(section.span.end));
        if let Some(owner) = self.static_owner(code) {
            let _ = write!(text, " self={}", self.program[owner].name);
        }

        let held = function.as_record().into_iter().flat_map(|record| {
            (usize::from(code.takes_closure())..record.length()).map(move |slot| record.get(slot))
        });
        let mut held = held.map(|value| self.describe_as_part(engine, value));
        for (index, formal) in code.formals.iter().enumerate() {
            let is_given = applied.is_some_and(|applied| applied.parameters[index]);
            let value = if is_given { held.next() } else { None };
            let _ = write!(text, " {}={}", formal.name, value.as_deref().unwrap_or("_"));
        }
        for (name, value) in applied.iter().flat_map(|applied| &applied.leftovers).zip(held) {
            let _ = write!(text, " +{}={value}", name.as_deref().unwrap_or("_"));
        }
        text
    }

    /// In Enso the type or module of a static method is its `self`.
    fn static_owner(&self, code: &Rc<Code>) -> Option<TypeId> {
        let program = &self.program;
        program.all_types().find(|&owner| {
            let mut methods = program[owner].methods.values().flatten().map(|&id| &program[id]);
            methods.any(|method| {
                method.is_static && method.code.get().is_some_and(|own| Rc::ptr_eq(own, code))
            })
        })
    }
}
