//! Sources and places in them, as a script sees them.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rquickjs::{Ctx, Null, Object, Persistent, Result};
use seaglass_engine::instrument::Probe;
use seaglass_engine::{Engine, Section, Source, Span, Tags, file_uri};

use super::Session;
use crate::builtin_source::builtin_source;

const ESCAPED_IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// One JavaScript object for each source, so that a script can compare them.
pub(super) struct Sources {
    language: &'static str,
    mime_type: &'static str,
    builtin: Arc<Source>,
    /// By the source's address, which the weak reference keeps from being used again.
    objects: HashMap<*const Source, (Weak<Source>, Persistent<Object<'static>>)>,
}

impl Sources {
    pub(super) fn new(engine: &Engine) -> Self {
        Self {
            language: engine.language().id(),
            mime_type: engine.language().mime_type(),
            builtin: builtin_source(engine),
            objects: HashMap::new(),
        }
    }

    pub(super) fn is_new(&self, source: &Arc<Source>) -> bool {
        !self.objects.contains_key(&Arc::as_ptr(source))
    }

    fn or_builtin(&self, section: Option<&Section>) -> Section {
        let builtin = || Section { source: Arc::clone(&self.builtin), span: Span::default() };
        section.cloned().unwrap_or_else(builtin)
    }

    fn remember(&mut self, source: &Arc<Source>, object: Persistent<Object<'static>>) {
        if self.objects.len() == self.objects.capacity() {
            self.objects.retain(|_, (known, _)| known.strong_count() > 0);
            self.objects.reserve(self.objects.len());
        }
        self.objects.insert(Arc::as_ptr(source), (Arc::downgrade(source), object));
    }

    fn fields<'js>(&self, ctx: &Ctx<'js>, source: &Source) -> Result<Object<'js>> {
        let (path, uri) = match source.path() {
            Some(path) => (path.to_string_lossy(), file_uri(path)),
            None => {
                let name = source.name();
                (name.into(), format!("truffle:{}", utf8_percent_encode(name, ESCAPED_IN_NAME)))
            }
        };
        let fields = Object::new(ctx.clone())?;
        fields.set("name", source.name())?;
        fields.set("characters", source.text())?;
        fields.set("language", self.language)?;
        fields.set("mimeType", self.mime_type)?;
        fields.set("uri", uri)?;
        fields.set("path", &*path)?;
        Ok(fields)
    }
}

impl Session {
    /// The source of a section, or that of the builtins.
    pub(super) fn source_object<'js>(
        &self,
        ctx: &Ctx<'js>,
        section: Option<&Section>,
    ) -> Result<Object<'js>> {
        let source = self.sources.borrow().or_builtin(section).source;
        if let Some((_, known)) = self.sources.borrow().objects.get(&Arc::as_ptr(&source)) {
            return known.clone().restore(ctx);
        }
        let fields = self.sources.borrow().fields(ctx, &source)?;
        let object: Object<'js> = self.call_api(ctx, "source", (fields,))?;
        self.sources.borrow_mut().remember(&source, Persistent::save(ctx, object.clone()));
        Ok(object)
    }

    /// A place in the function of this name.
    pub(super) fn place_object<'js>(
        &self,
        ctx: &Ctx<'js>,
        function: &str,
        section: Option<&Section>,
    ) -> Result<Object<'js>> {
        let source = self.source_object(ctx, section)?;
        let section = self.sources.borrow().or_builtin(section);
        let offsets =
            [section.span.start, section.span.end].map(|at| section.source.utf16_offset(at));
        let (end_line, end_column) = section.end();
        let start = vec![section.line(), section.column()];
        let end = vec![end_line, end_column];
        self.call_api(ctx, "place", (function, source, start, end, offsets.to_vec()))
    }

    /// A handler's first argument.
    pub(super) fn context_object<'js>(&self, ctx: &Ctx<'js>, probe: &Probe) -> Result<Object<'js>> {
        let place = self.place_object(ctx, &probe.function().name, probe.section())?;
        let Some(variable) = probe.variable_name() else {
            return self.call_api(ctx, "context", (place, Null));
        };
        let is_write = probe.tags().contains(Tags::WRITE);
        let attributes = Object::new(ctx.clone())?;
        attributes
            .set(if is_write { "writeVariableName" } else { "readVariableName" }, &**variable)?;
        self.call_api(ctx, "context", (place, attributes))
    }
}
