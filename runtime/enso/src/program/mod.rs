//! A program once its names are resolved: its types, its methods and their code.
//!
//! A program is one file and the library, and nothing is added while it runs. So what a method
//! name means on a type never changes.

mod code;

use std::cell::{Cell, OnceCell};
use std::ops::Index;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use self::code::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ConstructorId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MethodId(pub(crate) usize);

/// The types whose values are not made by constructors of their own, in the order of their ids.
pub(crate) const PRIMITIVE_TYPES: [&str; 12] = [
    "Any", "Number", "Integer", "Float", "Text", "Boolean", "Nothing", "Function", "Vector",
    "Error", "Ref", "Hole",
];

impl TypeId {
    pub(crate) const ANY: Self = Self(0);
    pub(crate) const NUMBER: Self = Self(1);
    pub(crate) const INTEGER: Self = Self(2);
    pub(crate) const FLOAT: Self = Self(3);
    pub(crate) const TEXT: Self = Self(4);
    pub(crate) const BOOLEAN: Self = Self(5);
    pub(crate) const NOTHING: Self = Self(6);
    pub(crate) const FUNCTION: Self = Self(7);
    pub(crate) const VECTOR: Self = Self(8);
    pub(crate) const ERROR: Self = Self(9);
    pub(crate) const REF: Self = Self(10);
    pub(crate) const HOLE: Self = Self(11);

    /// Itself and its supertypes, in the order in which a method is searched.
    pub(crate) fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&id| match id {
            Self::ANY | Self::ERROR => None,
            Self::INTEGER | Self::FLOAT => Some(Self::NUMBER),
            _ => Some(Self::ANY),
        })
    }
}

/// Who wrote a piece of code. Each side sees its own definitions first, so a program can hide a
/// name of the library without breaking the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Library,
    User,
}

#[derive(Default)]
pub(crate) struct Program {
    pub(crate) types: Vec<Type>,
    pub(crate) constructors: Vec<Constructor>,
    pub(crate) methods: Vec<Method>,
    pub(crate) library_names: FxHashMap<Arc<str>, Global>,
    pub(crate) user_names: FxHashMap<Arc<str>, Global>,
    /// Whether it mentions `atom_with_hole`. If not, a strict field never changes.
    pub(crate) has_holes: Cell<bool>,
    /// Whether it has a closure whose parameters all have defaults, or a `...` that may make such a
    /// function. One runs when it is merely mentioned, so only then must each variable and each
    /// result be tested for one.
    pub(crate) has_fully_applied_closures: Cell<bool>,
}

/// What a name means outside any function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Global {
    Type(TypeId),
    Constructor(ConstructorId),
    Method(MethodId),
    /// `Standard`, or a module on the way from there to a type.
    Namespace,
    /// It was imported from a part of Enso's library that the core lacks.
    Outside,
}

pub(crate) struct Type {
    pub(crate) name: Arc<str>,
    /// A file is a type too, whose static methods are its top-level functions.
    pub(crate) is_module: bool,
    pub(crate) constructors: Vec<ConstructorId>,
    pub(crate) methods: FxHashMap<Arc<str>, Vec<MethodId>>,
}

pub(crate) struct Constructor {
    pub(crate) name: Arc<str>,
    pub(crate) owner: TypeId,
    /// The function that makes its atoms. Its parameters are the fields.
    pub(crate) function: MethodId,
}

pub(crate) struct Method {
    pub(crate) origin: Origin,
    pub(crate) is_static: bool,
    pub(crate) formals: Rc<[Formal]>,
    pub(crate) code: OnceCell<Rc<Code>>,
    /// For a method of the library, most of which a program never uses.
    pub(crate) resolve: Option<Resolve>,
}

type Resolve = Box<dyn Fn(&Program) -> Rc<Code>>;

impl Program {
    pub(crate) fn code(&self, id: MethodId) -> &Rc<Code> {
        let Method { code, resolve, .. } = &self[id];
        code.get_or_init(|| resolve.as_ref().expect("the program's own code is resolved")(self))
    }

    pub(crate) fn all_methods(&self) -> impl Iterator<Item = MethodId> + use<> {
        (0..self.methods.len()).map(MethodId)
    }

    pub(crate) fn constructor(&self, owner: TypeId, name: &str) -> Option<ConstructorId> {
        self[owner].constructors.iter().copied().find(|&id| *self[id].name == *name)
    }

    pub(crate) fn fields(&self, constructor: ConstructorId) -> &[Formal] {
        &self[self[constructor].function].formals
    }

    pub(crate) fn field(&self, constructor: ConstructorId, index: usize) -> &Parameter {
        &self.code(self[constructor].function).parameters[index]
    }

    pub(crate) fn has_field(&self, owner: TypeId, name: &str) -> bool {
        let mut fields = self[owner].constructors.iter().flat_map(|&id| self.fields(id));
        fields.any(|field| *field.name == *name)
    }

    /// A method that is defined on this very type.
    pub(crate) fn method(
        &self,
        owner: TypeId,
        name: &str,
        is_static: bool,
        seen_from: Origin,
    ) -> Option<MethodId> {
        let named = self[owner].methods.get(name)?.iter().copied();
        let candidates = named.filter(|&id| self[id].is_static == is_static);
        candidates.min_by_key(|&id| self[id].origin != seen_from)
    }

    /// Whether the type serves as its own only instance.
    pub(crate) fn is_singleton(&self, id: TypeId) -> bool {
        id.0 >= PRIMITIVE_TYPES.len() && self[id].constructors.is_empty()
    }

    /// Whether the user has a method of this name on one of the types.
    pub(crate) fn user_defines(&self, name: &str, on: impl IntoIterator<Item = TypeId>) -> bool {
        let mut named = on.into_iter().filter_map(|id| self[id].methods.get(name)).flatten();
        named.any(|&id| self[id].origin == Origin::User)
    }

    pub(crate) fn is_atom_with_hole(&self, id: MethodId) -> bool {
        self.method(self.library_type("Meta"), "atom_with_hole", true, Origin::Library) == Some(id)
    }

    pub(crate) fn is_top_level(&self, id: MethodId, name: &str) -> bool {
        let modules = self.types.iter().filter(|each| each.is_module);
        modules.filter_map(|module| module.methods.get(name)).any(|named| named.contains(&id))
    }

    pub(crate) fn all_types(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.types.len()).map(TypeId)
    }

    /// A function that the interpreter counts on the library to have.
    pub(crate) fn library_function(&self, name: &str) -> MethodId {
        match self.library_names.get(name) {
            Some(&Global::Method(id)) => id,
            _ => panic!("the library has no function {name}"),
        }
    }

    /// Likewise a type.
    pub(crate) fn library_type(&self, name: &str) -> TypeId {
        match self.library_names.get(name) {
            Some(&Global::Type(id)) => id,
            _ => panic!("the library has no type {name}"),
        }
    }
}

impl Index<TypeId> for Program {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.0]
    }
}

impl Index<ConstructorId> for Program {
    type Output = Constructor;

    fn index(&self, id: ConstructorId) -> &Constructor {
        &self.constructors[id.0]
    }
}

impl Index<MethodId> for Program {
    type Output = Method;

    fn index(&self, id: MethodId) -> &Method {
        &self.methods[id.0]
    }
}
