//! Enters the types, constructors and methods of all files, before any body is looked at.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_engine::{GuestError, Source};

use super::{File, imports, located_in, names};
use crate::program::{
    Constructor, ConstructorId, Formal, Global, Method, MethodId, Origin, PRIMITIVE_TYPES, Program,
    Type, TypeId,
};
use crate::syntax::tree::{ConstructorDeclaration, Declaration, Definition, Name, TypeDeclaration};
use crate::syntax::{Checked, Parameter, error};

/// A method whose code is still to be resolved.
pub(super) struct Body {
    pub(super) source: Arc<Source>,
    pub(super) method: MethodId,
    pub(super) root_name: Arc<str>,
    /// What `Self` means in it.
    pub(super) owner: Option<TypeId>,
    pub(super) type_parameters: Vec<Name>,
    pub(super) syntax: BodySyntax,
}

pub(super) enum BodySyntax {
    Method(Rc<Definition>),
    Constructor(ConstructorId, Rc<ConstructorDeclaration>),
}

struct Declarer {
    program: Program,
    bodies: Vec<Body>,
}

/// The user's file comes last.
pub(super) fn all(files: &[File]) -> Result<(Program, Vec<Body>), GuestError> {
    let mut declarer = Declarer { program: Program::default(), bodies: Vec::new() };
    for name in PRIMITIVE_TYPES {
        let id = declarer.new_type(name);
        declarer.program.library_names.insert(name.into(), Global::Type(id));
    }
    for files in files.chunk_by(|file, next| file.origin == next.origin) {
        for step in [Declarer::types, Declarer::methods] {
            for file in files {
                step(&mut declarer, file).map_err(located_in(&file.source))?;
            }
        }
    }
    Ok((declarer.program, declarer.bodies))
}

pub(super) fn formals(parameters: &[Parameter<'_>]) -> Rc<[Formal]> {
    let formal = |parameter: &Parameter<'_>| Formal {
        name: parameter.name.map_or("_".into(), |name| Arc::clone(&name.text)),
        is_suspended: parameter.is_suspended,
        has_default: parameter.default.is_some(),
    };
    parameters.iter().map(formal).collect()
}

fn defined_twice<T>(name: &Name) -> Checked<T> {
    error(name.span, format!("`{}` is defined twice.", name.text))
}

impl Declarer {
    fn new_type(&mut self, name: &str) -> TypeId {
        let (constructors, methods) = (Vec::new(), FxHashMap::default());
        self.program.types.push(Type {
            name: name.into(),
            is_module: false,
            constructors,
            methods,
        });
        TypeId(self.program.types.len() - 1)
    }

    fn new_method(&mut self, file: &File, is_static: bool, formals: Rc<[Formal]>) -> MethodId {
        let method = Method {
            origin: file.origin,
            is_static,
            formals,
            code: OnceCell::new(),
            resolve: None,
        };
        self.program.methods.push(method);
        MethodId(self.program.methods.len() - 1)
    }

    fn name_globally(&mut self, file: &File, name: &Name, meaning: Global) -> Checked<()> {
        let names = match file.origin {
            Origin::Library => &mut self.program.library_names,
            Origin::User => &mut self.program.user_names,
        };
        match names.insert(Arc::clone(&name.text), meaning) {
            Some(earlier) if earlier != meaning => defined_twice(name),
            _ => Ok(()),
        }
    }

    fn types(&mut self, file: &File) -> Checked<()> {
        for declaration in &file.declarations {
            if let Declaration::Type(declaration) = declaration {
                self.declare_type(file, declaration)?;
            }
        }
        Ok(())
    }

    fn declare_type(&mut self, file: &File, syntax: &TypeDeclaration) -> Checked<()> {
        let primitive = PRIMITIVE_TYPES.iter().position(|&name| *name == *syntax.name.text);
        let primitive = primitive.filter(|_| file.origin == Origin::Library).map(TypeId);
        let owner = primitive.unwrap_or_else(|| self.new_type(&syntax.name.text));
        self.name_globally(file, &syntax.name, Global::Type(owner))?;
        for constructor in &syntax.constructors {
            let name = &constructor.name;
            if self.program.constructor(owner, &name.text).is_some() {
                return defined_twice(name);
            }
            let method = self.new_method(file, true, formals(&constructor.parameters()?));
            let id = ConstructorId(self.program.constructors.len());
            let entry = Constructor { name: Arc::clone(&name.text), owner, function: method };
            self.program.constructors.push(entry);
            self.program.types[owner.0].constructors.push(id);
            self.bodies.push(Body {
                source: Arc::clone(&file.source),
                method,
                root_name: format!("{}.{}", syntax.name.text, name.text).into(),
                owner: Some(owner),
                type_parameters: syntax.parameters.clone(),
                syntax: BodySyntax::Constructor(id, Rc::clone(constructor)),
            });
        }
        Ok(())
    }

    fn methods(&mut self, file: &File) -> Checked<()> {
        let module = self.new_type(file.module_name());
        self.program.types[module.0].is_module = true;
        let mut extensions = Vec::new();
        for declaration in &file.declarations {
            match declaration {
                Declaration::Import(_) => {}
                Declaration::Type(TypeDeclaration { name, parameters, methods, .. }) => {
                    let owner =
                        names::type_at(&self.program, file.origin, std::slice::from_ref(name))?;
                    for method in methods {
                        self.declare_method(file, owner, parameters, method)?;
                    }
                }
                Declaration::Method(method) if method.owner.is_empty() => {
                    self.declare_function(file, module, method)?;
                }
                Declaration::Method(method) => extensions.push(method),
            }
        }
        imports::enter(&mut self.program, file)?;
        if file.origin == Origin::User {
            self.program.user_names.entry("Standard".into()).or_insert(Global::Namespace);
            if names::global(&self.program, Origin::User, file.module_name()).is_none() {
                self.program.user_names.insert(file.module_name().into(), Global::Type(module));
            }
        }
        for method in extensions {
            let owner = names::type_at(&self.program, file.origin, &method.owner)?;
            self.declare_method(file, owner, &[], method)?;
        }
        Ok(())
    }

    /// A top-level function is a static method of its module.
    fn declare_function(
        &mut self,
        file: &File,
        module: TypeId,
        syntax: &Rc<Definition>,
    ) -> Checked<()> {
        let name = &syntax.name;
        let method = self.new_method(file, true, formals(&syntax.header()?.parameters));
        self.name_globally(file, name, Global::Method(method))?;
        self.program.types[module.0].methods.insert(Arc::clone(&name.text), vec![method]);
        let root_name = format!("{}.{}", file.module_name(), name.text).into();
        let syntax = BodySyntax::Method(Rc::clone(syntax));
        self.bodies.push(Body {
            source: Arc::clone(&file.source),
            method,
            root_name,
            owner: None,
            type_parameters: Vec::new(),
            syntax,
        });
        Ok(())
    }

    fn declare_method(
        &mut self,
        file: &File,
        owner: TypeId,
        type_parameters: &[Name],
        syntax: &Rc<Definition>,
    ) -> Checked<()> {
        let name = &syntax.name;
        let formals = formals(&syntax.header()?.parameters);
        let is_static = formals.first().is_none_or(|first| &*first.name != "self");
        let earlier = self.program.method(owner, &name.text, is_static, file.origin);
        let is_field = !is_static && self.program.has_field(owner, &name.text);
        if is_field || earlier.is_some_and(|earlier| self.program[earlier].origin == file.origin) {
            return defined_twice(name);
        }
        let method = self.new_method(file, is_static, formals);
        let entry = &mut self.program.types[owner.0];
        entry.methods.entry(Arc::clone(&name.text)).or_default().push(method);
        let side = if is_static { ".type" } else { "" };
        let root_name = format!("{}{side}.{}", entry.name, name.text).into();
        self.bodies.push(Body {
            source: Arc::clone(&file.source),
            method,
            root_name,
            owner: Some(owner),
            type_parameters: type_parameters.to_vec(),
            syntax: BodySyntax::Method(Rc::clone(syntax)),
        });
        Ok(())
    }
}
