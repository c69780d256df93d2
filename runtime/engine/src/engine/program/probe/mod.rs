//! A place in the program that instruments can be attached to.

mod attachment;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use self::attachment::{Action, Attachment, Attachments};
pub use self::attachment::{Attached, Event, Exited, ExpressionListener, Listener, Reaction};
use crate::assumption::Assumption;
use crate::{Engine, Section, Signature, Span, Tags};

/// The variable that a node reads or writes.
#[derive(Clone, Copy)]
pub(crate) enum Accessed {
    Nothing,
    Slot(usize),
    Capture(usize),
}

/// One node of a function's definition, in all the trees that are built from it.
pub struct Probe {
    /// The one thing that the interpreter looks at for each node.
    has_attachments: Cell<bool>,
    /// Replaced as a whole, so that a running node keeps the list that it started with.
    attachments: RefCell<Option<Attachments>>,
    node_type: &'static str,
    /// The function, and the assumption that its instruments stay as they are.
    function: Option<(Arc<Signature>, Rc<Assumption>)>,
    section: Option<Section>,
    tags: Tags,
    accessed: Accessed,
    pub(crate) is_round_of_loop: Cell<bool>,
}

impl Probe {
    pub(crate) fn new(
        node_type: &'static str,
        function: (Arc<Signature>, Rc<Assumption>),
        span: Span,
        tags: Tags,
        accessed: Accessed,
    ) -> Rc<Self> {
        let section = function.0.section_at(span);
        Rc::new(Self {
            function: Some(function),
            section,
            tags,
            accessed,
            ..Self::blank(node_type)
        })
    }

    /// For a node of a tool's expression. Tools never get to see it.
    pub(crate) fn nowhere(node_type: &'static str) -> Rc<Self> {
        Rc::new(Self::blank(node_type))
    }

    fn blank(node_type: &'static str) -> Self {
        Self {
            has_attachments: Cell::new(false),
            attachments: RefCell::new(None),
            node_type,
            function: None,
            section: None,
            tags: Tags::empty(),
            accessed: Accessed::Nothing,
            is_round_of_loop: Cell::new(false),
        }
    }

    /// The Rust type of the node, with its path.
    pub fn node_type(&self) -> &'static str {
        self.node_type
    }

    /// The function that the node is in.
    pub fn function(&self) -> &Signature {
        &self.function.as_ref().expect("tools only get the probes of functions").0
    }

    /// The node's source. The nodes of a builtin have none.
    pub fn section(&self) -> Option<&Section> {
        self.section.as_ref()
    }

    /// What the node is.
    pub fn tags(&self) -> Tags {
        self.tags
    }

    /// The slot of the variable that the node reads or writes.
    pub fn variable_slot(&self) -> Option<usize> {
        if let Accessed::Slot(slot) = self.accessed { Some(slot) } else { None }
    }

    /// The name of that variable, or of the captured one that it reads.
    pub fn variable_name(&self) -> Option<&Arc<str>> {
        match self.accessed {
            Accessed::Nothing => None,
            Accessed::Slot(slot) => Some(&self.function().variables[slot].name),
            Accessed::Capture(index) => Some(&self.function().captures[index].name),
        }
    }

    #[inline]
    pub(crate) fn span(&self) -> Span {
        self.section.as_ref().map_or(Span::default(), |section| section.span)
    }

    #[inline(always)]
    pub(crate) fn attachments(&self) -> Option<Attachments> {
        #[cold]
        fn list(probe: &Probe) -> Option<Attachments> {
            probe.attachments.borrow().clone()
        }
        if self.has_attachments.get() { list(self) } else { None }
    }

    fn set_attachments(&self, engine: &Engine, attachments: Attachments) {
        self.has_attachments.set(!attachments.is_empty());
        self.attachments.replace(Some(attachments));
        if let Some((_, same_instruments)) = &self.function {
            engine.invalidate(same_instruments);
        }
    }
}
