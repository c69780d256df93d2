//! Source positions. Each frame has the interpreter's line, then the guest's expression, then the
//! calls through which that expression's function was inlined.

use std::io;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_compiler::PositionId;
use seaglass_engine::Section;
use seaglass_engine::report::Compilation;
use seaglass_formats::{Class, Location, Method, SourcePosition};

use crate::sources::SourceCopies;

/// The positions of one compilation that have been converted.
#[derive(Default)]
pub(crate) struct Positions {
    converted: FxHashMap<PositionId, Arc<SourcePosition>>,
    methods: FxHashMap<&'static str, Arc<Method>>,
}

impl Positions {
    pub(crate) fn get(
        &mut self,
        id: PositionId,
        compilation: &Compilation,
        sources: &mut SourceCopies,
    ) -> io::Result<Arc<SourcePosition>> {
        let outwards = std::iter::successors(Some(id), |&id| compilation.position(id).caller);
        let missing: Vec<PositionId> =
            outwards.take_while(|id| !self.converted.contains_key(id)).collect();
        for id in missing.into_iter().rev() {
            let converted = self.convert(id, compilation, sources)?;
            self.converted.insert(id, converted);
        }
        Ok(Arc::clone(&self.converted[&id]))
    }

    fn convert(
        &mut self,
        id: PositionId,
        compilation: &Compilation,
        sources: &mut SourceCopies,
    ) -> io::Result<Arc<SourcePosition>> {
        let position = compilation.position(id);
        let file = match compilation.interpreter_source(position) {
            Some((name, text)) => sources.copy_interpreter(&name, text)?,
            None => position.location.file().into(),
        };
        let line = position.location.line() as i32;
        let mut locations = vec![Location::new("Rust", file, line)];
        let guest_frames = std::iter::successors(Some(position), |frame| {
            Some(compilation.position(frame.guest_call?))
        });
        for section in guest_frames.filter_map(|frame| frame.section.as_ref()) {
            locations.push(sources.guest_location(compilation.language(), section)?);
        }
        let method = self.methods.entry(position.method).or_insert_with(|| {
            let (holder, name) = position.rust_function();
            Method::new(rust_class(holder), name)
        });
        let caller = position.caller.map(|caller| Arc::clone(&self.converted[&caller]));
        Ok(SourcePosition::new(Arc::clone(method), line, locations, caller))
    }
}

/// Dotted, because other tools find a class's short name by its last dot.
fn rust_class(path: &str) -> Arc<Class> {
    Class::new(path.replace("::", "."))
}

/// A position with one frame, for something that is only in the guest program.
pub(crate) fn in_guest(
    function: &str,
    section: Option<&Section>,
    compilation: &Compilation,
    sources: &mut SourceCopies,
) -> io::Result<Option<Arc<SourcePosition>>> {
    let location = section
        .map(|section| sources.guest_location(compilation.language(), section))
        .transpose()?;
    Ok(location.map(|location| {
        SourcePosition::new(guest_method(compilation, function), 0, [location], None)
    }))
}

pub(crate) fn guest_method(compilation: &Compilation, function: &str) -> Arc<Method> {
    Method::new(Class::new(compilation.language()), function)
}
