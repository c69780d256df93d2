//! One frame of a stack: an interpreter method at a line, or a guest expression.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use seaglass_formats::{Location, Method};

use super::SourceName;

const JAVA: &str = "Java";

/// A place in the interpreter's source or in the guest program's.
///
/// `Display` gives `sieve.sl:4` for a guest frame and `SLAddNode.execute:31` for the others.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Frame {
    source: SourceName,
    line: Option<u32>,
    span: Option<(u32, u32)>,
    language: Arc<str>,
    /// The class's full name and the method's. A guest frame has neither.
    method: Option<(Arc<str>, Arc<str>)>,
    is_whole_function: bool,
}

impl Frame {
    pub(crate) fn guest(location: &Location, source: SourceName) -> Self {
        Self {
            source,
            line: location.known_line(),
            span: location.span().map(|span| (span.start as u32, span.end as u32)),
            language: Arc::clone(&location.language),
            method: None,
            is_whole_function: false,
        }
    }

    /// The line on which a guest function starts.
    pub(crate) fn at_line(source: SourceName, line: u32, language: &str) -> Self {
        let (line, language) = (Some(line), language.into());
        Self { source, line, span: None, language, method: None, is_whole_function: false }
    }

    /// A frame with no location is taken to be Java's, in the file of its outermost class.
    pub(crate) fn interpreter(method: &Method, location: Option<&Location>) -> Self {
        let unknown = Location::new(JAVA, "", -1);
        let location = location.unwrap_or(&unknown);
        let source = if &*location.language == JAVA {
            SourceName::of_class(&method.class.name, Some(&location.uri))
        } else {
            SourceName::from_uri(&location.uri)
        };
        let method = Some((Arc::clone(&method.class.name), Arc::clone(&method.name)));
        Self { method, ..Self::guest(location, source) }
    }

    pub(crate) fn set_line(&mut self, line: Option<u32>) {
        self.line = line;
    }

    pub(crate) fn widen_to_function(&mut self) {
        self.is_whole_function = true;
    }

    /// Whether it stands for a whole guest function, at that function's first line. A bytecode
    /// interpreter records no finer place.
    pub fn is_whole_function(&self) -> bool {
        self.is_whole_function
    }

    /// Whether it has offsets and no line, so that only its file can tell the line.
    pub(crate) fn needs_line(&self) -> bool {
        self.line.is_none() && self.span.is_some()
    }

    /// Whether both are one place, though more may have been worked out about one of them.
    pub fn is_same_place(&self, other: &Self) -> bool {
        (&self.source, self.span, &self.method) == (&other.source, other.span, &other.method)
            && (self.span.is_some() || self.line == other.line)
    }

    /// Whether it is in the guest program rather than in the interpreter.
    pub fn is_guest(&self) -> bool {
        self.method.is_none()
    }

    /// `Java`, `Rust`, or a guest language's id such as `sl`.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// Its file, as the dump names it.
    pub fn source(&self) -> &SourceName {
        &self.source
    }

    /// Its line, from 1.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// The offsets of its expression in the file, in UTF-16 units.
    pub fn span(&self) -> Option<Range<u32>> {
        self.span.map(|(start, end)| start..end)
    }

    /// An interpreter frame's method without its package: `SLAddNode.execute`.
    pub fn method(&self) -> Option<String> {
        let (class, name) = self.method.as_ref()?;
        Some(format!("{}.{name}", class.rsplit(['.', ':']).next().unwrap_or(class)))
    }

    /// An interpreter frame's method with its package.
    pub fn qualified_method(&self) -> Option<String> {
        self.method.as_ref().map(|(class, name)| format!("{class}.{name}"))
    }

    /// The file's name and the line: `sieve.sl:4`.
    pub fn file_and_line(&self) -> String {
        self.with_line(self.source.file_name())
    }

    fn with_line(&self, name: &str) -> String {
        self.line.map_or_else(|| name.to_owned(), |line| format!("{name}:{line}"))
    }

    /// Whether this is `inner` again, or an expression around it on the same line.
    pub(crate) fn encloses_on_one_line(&self, inner: &Self) -> bool {
        let encloses = match (self.span, inner.span) {
            (Some(outer), Some(inner)) => outer.0 <= inner.0 && inner.1 <= outer.1,
            _ => true,
        };
        encloses && self.line == inner.line && self.source == inner.source
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.method() {
            Some(method) => formatter.pad(&self.with_line(&method)),
            None => formatter.pad(&self.file_and_line()),
        }
    }
}
