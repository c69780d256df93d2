//! Names for types and shapes that stay the same from one run to the next, as long as they mean
//! the same. With them the value cache can carry a value over an edit.

use std::collections::BTreeSet;

use seaglass_engine::{Engine, Identity, Shape, Value};

use crate::program::{Constant, Global, Origin, Program, TypeId};
use crate::world::{Sort, World, family};

/// All that gives a body its meaning and is not in a function that the body calls.
pub(super) fn outline(program: &Program) -> String {
    let mut lines = BTreeSet::new();
    for constructor in &program.constructors {
        if program[constructor.function].origin == Origin::User {
            let code = program.code(constructor.function);
            lines.insert(format!("{} {:?}", code.name, code.section.text()));
        }
    }
    for owner in program.types.iter().filter(|owner| !owner.is_module) {
        let methods = owner.methods.values().flatten().copied();
        let own = methods.filter(|&id| program[id].origin == Origin::User);
        lines.extend(own.map(|id| program.code(id).name.to_string()));
    }
    for (name, meaning) in &program.user_names {
        let meaning = match *meaning {
            Global::Type(id) => type_key(program, id),
            Global::Constructor(id) => program.code(program[id].function).name.to_string(),
            // A new function changes nothing, unless it hides a name.
            Global::Method(id)
                if program.library_names.contains_key(name) || !program.is_top_level(id, name) =>
            {
                program.code(id).name.to_string()
            }
            Global::Method(_) | Global::Namespace | Global::Outside => continue,
        };
        lines.insert(format!("{name} = {meaning}"));
    }
    Vec::from_iter(lines).join("\n")
}

/// A program may have a type with the name of one of the library's.
fn type_key(program: &Program, id: TypeId) -> String {
    let name = &program[id].name;
    let is_library = program.library_names.get(name) == Some(&Global::Type(id));
    format!(
        "{}{name}{}",
        if is_library { "Standard." } else { "" },
        if program[id].is_module { ".enso" } else { "" }
    )
}

fn key(program: &Program, sort: &Sort) -> String {
    match sort {
        Sort::Instance(id) => type_key(program, *id),
        Sort::Type(id) => format!("{}.type", type_key(program, *id)),
        Sort::Eigentype(id) => format!("{}.type.type", type_key(program, *id)),
        Sort::Atom(id) => {
            format!("{}.{}", type_key(program, program[*id].owner), program[*id].name)
        }
        Sort::Function(schema) => {
            let (code, members) = (&schema.code, schema.shape.members());
            let held = code.captures.iter().map(|each| each.variable.is_suspended);
            let held: Vec<_> = members
                .iter()
                .map(|member| member.name())
                .zip(held.chain(std::iter::repeat(false)))
                .collect();
            let applied = schema.applied.as_ref().map(|applied| {
                let self_type = applied.self_type.map(|id| type_key(program, id));
                (&applied.parameters, &applied.leftovers, self_type)
            });
            format!("{} {applied:?} {held:?} {:?}", code.name, code.section.text())
        }
    }
}

/// `None` for what holds Rust's data, as a caught panic does.
pub(super) fn of(world: &World, value: Value) -> Option<Identity> {
    match world.sort_of(value) {
        Sort::Instance(TypeId::ANY) => None,
        sort if value.is_family(family::SINGLETON) => {
            Some(Identity::Singleton(key(&world.program, &sort)))
        }
        sort => Some(Identity::Instance(key(&world.program, &sort))),
    }
}

fn find(world: &World, wanted: &str) -> Option<Sort> {
    world.shaped_sorts().into_iter().find(|sort| key(&world.program, sort) == wanted)
}

pub(super) fn singleton(engine: &Engine, world: &World, key: &str) -> Option<Value> {
    match find(world, key)? {
        Sort::Type(id) => Some(world.type_value(id)),
        Sort::Eigentype(id) => world.eigentype(engine, id).ok(),
        Sort::Atom(id) if world.program.fields(id).is_empty() => {
            world.constant(engine, &Constant::Atom(id)).ok()
        }
        _ => None,
    }
}

pub(super) fn shape(world: &World, key: &str) -> Option<Shape> {
    Some(match find(world, key)? {
        Sort::Atom(id) => world.atom_shape(id).clone(),
        Sort::Function(schema) => schema.shape.clone(),
        Sort::Instance(TypeId::VECTOR) => world.vector_shape.clone(),
        Sort::Instance(TypeId::ERROR) => world.error_shape.clone(),
        Sort::Instance(TypeId::REF) => world.ref_shape.clone(),
        Sort::Instance(TypeId::HOLE) => world.hole_shape.clone(),
        Sort::Instance(_) | Sort::Type(_) | Sort::Eigentype(_) => return None,
    })
}
