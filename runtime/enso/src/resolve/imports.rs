//! Imports. The library's names are always visible, so most imports have nothing to do.

use std::sync::Arc;

use super::{File, names};
use crate::program::{Global, Origin, Program, TypeId};
use crate::syntax::tree::{Declaration, Import, Imported, Name};
use crate::syntax::{Checked, dotted, error, join, outside_core};

fn imports(file: &File) -> impl Iterator<Item = &Import> {
    file.declarations.iter().filter_map(|declaration| match declaration {
        Declaration::Import(import) => Some(import),
        _ => None,
    })
}

fn is_from(import: &Import, library: &str) -> bool {
    matches!(&import.path[..], [first, second, ..] if &*first.text == "Standard" && *second.text == *library)
}

/// For some months the library had the second name.
fn is_of_tests(import: &Import) -> bool {
    is_from(import, "Test") || is_from(import, "Test_New")
}

pub(super) fn wants_test_library(file: &File) -> bool {
    imports(file).any(is_of_tests)
}

/// Adds the names that the file imports, unless it defines them itself.
pub(super) fn enter(program: &mut Program, file: &File) -> Checked<()> {
    for import in imports(file) {
        for (name, meaning) in imported(program, import)? {
            program.user_names.entry(name).or_insert(meaning);
        }
    }
    Ok(())
}

fn imported(program: &Program, import: &Import) -> Checked<Vec<(Arc<str>, Global)>> {
    let (first, last) = (&import.path[0], &import.path[import.path.len() - 1]);
    let is_standard = is_from(import, "Base") || is_of_tests(import);
    let target = match program.user_names.get(&last.text) {
        _ if is_standard => names::in_library(program, &last.text),
        Some(&own @ Global::Type(_)) if &*first.text == "project" => Some(own),
        _ => {
            let what = format!("The import of `{}`", dotted(&import.path));
            return outside_core(join(first.span, last.span), &what);
        }
    };
    let owner = if let Some(Global::Type(owner)) = target { Some(owner) } else { None };
    let one = |name: &Name| {
        let member =
            owner.and_then(|owner| names::member(program, Origin::User, owner, &name.text));
        let standard = || names::in_library(program, &name.text).unwrap_or(Global::Outside);
        match member.or_else(|| is_standard.then(standard)) {
            Some(meaning) => Ok((Arc::clone(&name.text), meaning)),
            None => error(name.span, format!("`{}` has no `{}`.", last.text, name.text)),
        }
    };
    Ok(match &import.names {
        Imported::Last { alias } => {
            let name = alias.as_ref().unwrap_or(last);
            vec![(Arc::clone(&name.text), target.unwrap_or(Global::Namespace))]
        }
        Imported::Only(names) => names.iter().map(one).collect::<Checked<_>>()?,
        Imported::All { hiding } => {
            // `Standard.Base.Data.Vector` is a module, and only `….Vector.Vector` is the type.
            let is_module = is_standard && import.path[import.path.len() - 2].text != last.text;
            let all = owner.filter(|_| !is_module).into_iter();
            let all = all.flat_map(|owner| members(program, owner));
            all.filter(|(name, _)| hiding.iter().all(|hidden| hidden.text != *name)).collect()
        }
    })
}

fn members(program: &Program, owner: TypeId) -> impl Iterator<Item = (Arc<str>, Global)> {
    let constructors = program[owner].constructors.iter().map(|&id| &program[id].name);
    constructors.chain(program[owner].methods.keys()).filter_map(move |name| {
        Some((Arc::clone(name), names::member(program, Origin::User, owner, name)?))
    })
}
