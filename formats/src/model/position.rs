//! Where a node came from: a chain of inlined frames, each with its places in source files.
//!
//! A chain is as long as the input makes it, so nothing here recurses along one, not even `Drop`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHasher;

use super::Method;

/// A place in a source file of one language.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// A URI, a path, or only a file name.
    pub uri: Arc<str>,
    /// `Java`, `Rust`, or a guest language's id such as `sl`.
    pub language: Arc<str>,
    /// The line from 1, or -1 if unknown.
    pub line: i32,
    /// The offset in the file of the first character, or -1. A JVM counts UTF-16 units.
    pub start: i32,
    /// The offset after the last character, or -1.
    pub end: i32,
}

impl Location {
    /// A line, with no offsets.
    pub fn new(language: impl Into<Arc<str>>, uri: impl Into<Arc<str>>, line: i32) -> Self {
        Self { uri: uri.into(), language: language.into(), line, start: -1, end: -1 }
    }

    /// The line from 1, if it is known.
    pub fn known_line(&self) -> Option<u32> {
        u32::try_from(self.line).ok().filter(|&line| line > 0)
    }

    /// The offsets, if both are known and in order.
    pub fn span(&self) -> Option<Range<usize>> {
        let start = usize::try_from(self.start).ok()?;
        let end = usize::try_from(self.end).ok()?;
        (start <= end).then_some(start..end)
    }
}

/// One frame of an inlining stack, and through its caller all the frames outside it.
pub struct SourcePosition {
    method: Arc<Method>,
    bci: i32,
    locations: Box<[Location]>,
    caller: Option<Arc<SourcePosition>>,
    chain_hash: OnceLock<u64>,
}

impl SourcePosition {
    /// A frame in `method`, inlined into `caller`.
    pub fn new(
        method: Arc<Method>,
        bci: i32,
        locations: impl Into<Box<[Location]>>,
        caller: Option<Arc<Self>>,
    ) -> Arc<Self> {
        let locations = locations.into();
        Arc::new(Self { method, bci, locations, caller, chain_hash: OnceLock::new() })
    }

    /// The method that this frame runs.
    pub fn method(&self) -> &Arc<Method> {
        &self.method
    }

    /// The bytecode index in the method. It may be negative.
    pub fn bci(&self) -> i32 {
        self.bci
    }

    /// The host language's location, then any guest locations, innermost first.
    pub fn locations(&self) -> &[Location] {
        &self.locations
    }

    /// The frame that this one was inlined into.
    pub fn caller(&self) -> Option<&Arc<Self>> {
        self.caller.as_ref()
    }

    /// This frame and its callers, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::successors(Some(self), |frame| frame.caller.as_deref())
    }

    fn own_fields(&self) -> (i32, &Arc<Method>, &[Location]) {
        (self.bci, &self.method, &self.locations)
    }

    /// Names and numbers tell frames apart well enough, and spare hashing bytecode and URIs.
    fn hash_inside(&self, outer: Option<&u64>) -> u64 {
        let mut hasher = FxHasher::default();
        (outer, self.bci, &self.method.class.name, &self.method.name).hash(&mut hasher);
        for location in &self.locations {
            (location.line, location.start, location.end).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Hashes each frame once, from the outside in.
    fn chain_hash(&self) -> u64 {
        if let Some(&hash) = self.chain_hash.get() {
            return hash;
        }
        let unhashed: Vec<_> =
            self.frames().take_while(|frame| frame.chain_hash.get().is_none()).collect();
        for frame in unhashed.into_iter().rev() {
            let outer = frame.caller.as_ref().and_then(|caller| caller.chain_hash.get());
            frame.chain_hash.get_or_init(|| frame.hash_inside(outer));
        }
        self.chain_hash.get().copied().unwrap_or_default()
    }
}

impl PartialEq for SourcePosition {
    fn eq(&self, other: &Self) -> bool {
        // The frames of a recursion differ only far out, and their hashes tell that at once.
        if !std::ptr::eq(self, other) && self.chain_hash() != other.chain_hash() {
            return false;
        }
        let (mut ours, mut theirs) = (self.frames(), other.frames());
        loop {
            match (ours.next(), theirs.next()) {
                (Some(our), Some(their)) if std::ptr::eq(our, their) => return true,
                (Some(our), Some(their)) if our.own_fields() == their.own_fields() => {}
                (our, their) => return our.is_none() && their.is_none(),
            }
        }
    }
}

impl Eq for SourcePosition {}

impl Hash for SourcePosition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.chain_hash());
    }
}

impl fmt::Debug for SourcePosition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.frames().map(Self::own_fields)).finish()
    }
}

impl Drop for SourcePosition {
    fn drop(&mut self) {
        let mut caller = self.caller.take();
        while let Some(mut frame) = caller.and_then(Arc::into_inner) {
            caller = frame.caller.take();
        }
    }
}
