//! What a name or a path means outside any function.

use crate::library;
use crate::program::{Global, Origin, Program, TypeId};
use crate::syntax::tree::Name;
use crate::syntax::{Checked, dotted, error, join, outside_core};

/// Well-known names of Enso's libraries that the core lacks, so that they are not called unknown.
const OUTSIDE: &str = "Array Array_Proxy Bench Case_Sensitivity Column Comparable Context Data \
    Date Date_Period Date_Range Date_Time_Formatter Day_Of_Week Debug Decimal Default_Comparator \
    Dictionary Duration Encoding Environment File File_Format Filter_Action Filter_Condition HTTP \
    Hashset Interval JS_Object Java Json Locale Managed_Resource Map \
    Matching_Mode Natural_Order Period Polyglot Problem_Behavior Process Random Regex \
    Rounding_Mode Runtime Set State Statistic Table Text_Ordering Text_Sub_Range Thread \
    Time_Of_Day Time_Period Time_Zone URI Unimplemented Value_Type Warning XML_Document enso_project regex";

/// A name that the library shows to programs.
pub(super) fn in_library(program: &Program, name: &str) -> Option<Global> {
    if let "True" | "False" = name {
        return program.constructor(TypeId::BOOLEAN, name).map(Global::Constructor);
    }
    program.library_names.get(name).copied().filter(|_| library::is_public(name))
}

pub(super) fn global(program: &Program, origin: Origin, name: &str) -> Option<Global> {
    let own = match origin {
        Origin::Library => &program.library_names,
        Origin::User => &program.user_names,
    };
    own.get(name).copied().or_else(|| in_library(program, name))
}

/// Like [`global`], where the name has to mean something.
pub(super) fn required(program: &Program, origin: Origin, name: &Name) -> Checked<Global> {
    let is_well_known = || OUTSIDE.split(' ').any(|known| *known == *name.text);
    match global(program, origin, &name.text) {
        None if !is_well_known() => {
            error(name.span, format!("The name `{}` could not be found.", name.text))
        }
        None | Some(Global::Outside) => outside_core(name.span, &format!("`{}`", name.text)),
        Some(meaning) => Ok(meaning),
    }
}

/// A constructor or a static method.
pub(super) fn member(program: &Program, from: Origin, owner: TypeId, name: &str) -> Option<Global> {
    let constructor = program.constructor(owner, name).map(Global::Constructor);
    constructor.or_else(|| program.method(owner, name, true, from).map(Global::Method))
}

/// `outer.name`, if that can be known before the program runs.
pub(super) fn inside(
    program: &Program,
    from: Origin,
    outer: Global,
    name: &Name,
) -> Option<Global> {
    match outer {
        Global::Namespace => Some(in_library(program, &name.text).unwrap_or(Global::Namespace)),
        // A module of Enso's library has the name of its main type, as in `Ref.Ref`.
        Global::Type(owner) => member(program, from, owner, &name.text)
            .or((program[owner].name == name.text).then_some(outer)),
        _ => None,
    }
}

/// The type that an extension method is defined on.
pub(super) fn type_at(program: &Program, origin: Origin, path: &[Name]) -> Checked<TypeId> {
    let first = required(program, origin, &path[0])?;
    match path[1..].iter().try_fold(first, |outer, name| inside(program, origin, outer, name)) {
        Some(Global::Type(id)) => Ok(id),
        _ => {
            let span = join(path[0].span, path[path.len() - 1].span);
            error(span, format!("`{}` is not a type.", dotted(path)))
        }
    }
}
