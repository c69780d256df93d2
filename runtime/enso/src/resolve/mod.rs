//! From syntax to a [`Program`]. All compile errors but those of syntax arise here.
//!
//! First every type and method is declared, since they are visible throughout a file. Then each
//! method's body is resolved: the program's at once, and the library's when it is first needed.

mod calls;
mod declare;
mod expressions;
mod functions;
mod imports;
mod names;
mod patterns;
mod scopes;

use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::{GuestError, Section, Source};

use self::declare::Body;
use self::scopes::{Context, Resolver};
use crate::library;
use crate::program::{Code, Origin, Program, Variable};
use crate::syntax::tree::Declaration;
use crate::syntax::{self, CompileError};

/// Trees take many times the room of their text, and lie outside the heap and its limit.
const MOST_CODE_BYTES: usize = 2 << 20;

/// A parsed file.
struct File {
    source: Arc<Source>,
    origin: Origin,
    declarations: Vec<Declaration>,
}

impl File {
    fn parse(source: Arc<Source>, origin: Origin) -> Result<Self, GuestError> {
        let declarations = syntax::parse_module(source.text()).map_err(located_in(&source))?;
        Ok(Self { source, origin, declarations })
    }

    /// The name without `.enso`, which starts the names of its top-level functions.
    fn module_name(&self) -> &str {
        let name = self.source.name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
}

fn located_in(source: &Arc<Source>) -> impl Fn(CompileError) -> GuestError {
    move |CompileError { span, message }| {
        let at = Section { source: Arc::clone(source), span };
        GuestError::new(format!("{at}:{}: error: {message}", at.column())).at(at)
    }
}

/// The file and the library as one program, or the first error in it.
pub(crate) fn program(source: &Arc<Source>) -> Result<Program, GuestError> {
    if source.text().len() > MOST_CODE_BYTES {
        let most = MOST_CODE_BYTES >> 20;
        return Err(GuestError::new(format!(
            "An Enso program can have at most {most} MB of code."
        )));
    }
    let user = File::parse(Arc::clone(source), Origin::User)?;
    let sources = library::sources(imports::wants_test_library(&user));
    let library = sources.map(|source| File::parse(source, Origin::Library));
    let files = library.chain([Ok(user)]).collect::<Result<Vec<_>, _>>()?;

    let (mut program, bodies) = declare::all(&files)?;
    for body in bodies {
        let id = body.method;
        match program[id].origin {
            Origin::User => program.methods[id.0].code = method(&program, &body)?.into(),
            Origin::Library => {
                let resolve = move |program: &Program| library_method(program, &body);
                program.methods[id.0].resolve = Some(Box::new(resolve));
            }
        }
    }
    Ok(program)
}

fn method(program: &Program, body: &Body) -> Result<Rc<Code>, GuestError> {
    let Body { source, owner, type_parameters, .. } = body;
    let context =
        Context { source, origin: program[body.method].origin, owner: *owner, type_parameters };
    Resolver::new(program, context).method(body).map_err(located_in(source))
}

fn library_method(program: &Program, body: &Body) -> Rc<Code> {
    let traits = || [program.has_holes.get(), program.has_fully_applied_closures.get()];
    let before = traits();
    let code = method(program, body).expect("the library has no compile error");
    debug_assert_eq!(traits(), before, "code that already runs counts on these");
    code
}

/// A tool's expression, as a thunk that captures some of `visible`. Later ones hide earlier ones.
pub(crate) fn detached(
    program: &Program,
    text: &str,
    visible: &[Rc<Variable>],
) -> Result<Rc<Code>, GuestError> {
    let source = Source::new("(expression)", None, text);
    let tree = syntax::parse_block(source.text()).map_err(located_in(&source))?;
    let context =
        Context { source: &source, origin: Origin::User, owner: None, type_parameters: &[] };
    Resolver::new(program, context).detached(&tree, visible).map_err(located_in(&source))
}
