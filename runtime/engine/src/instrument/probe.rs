//! A place in the program that instruments can be attached to.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::Attachments;
use crate::assumption::Assumption;
use crate::interpret::Entrance;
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
    entrance: Cell<Entrance>,
    /// What that is while nothing is attached.
    usual_entrance: Cell<Option<Entrance>>,
    /// Never empty, and replaced as a whole, so that a running node keeps the list that it started with.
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
            entrance: Cell::new(Entrance::GENERAL),
            usual_entrance: Cell::new(None),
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
    pub(crate) fn entrance(&self) -> Entrance {
        self.entrance.get()
    }

    /// Takes on one more node, which has this entrance. A language may build another type of node in the
    /// same place of another tree.
    pub(crate) fn admit(&self, own: Entrance) {
        let suits_all = self.usual_entrance.get().is_none_or(|usual| usual.is(own));
        self.usual_entrance.set(Some(if suits_all { own } else { Entrance::GENERAL }));
        self.choose_entrance();
    }

    fn choose_entrance(&self) {
        let usual = self.usual_entrance.get().filter(|_| self.attachments.borrow().is_none());
        self.entrance.set(usual.unwrap_or(Entrance::GENERAL));
    }

    pub(crate) fn attachments(&self) -> Option<Attachments> {
        self.attachments.borrow().clone()
    }

    pub(super) fn set_attachments(&self, engine: &Engine, attachments: Attachments) {
        self.attachments.replace(Some(attachments).filter(|all| !all.is_empty()));
        self.choose_entrance();
        if let Some((_, same_instruments)) = &self.function {
            engine.invalidate(same_instruments);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Description, Flow, Machine, Node, Value};

    struct Always<const TRUTH: bool>;

    impl<const TRUTH: bool> Node for Always<TRUTH> {
        fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
            Ok(m.constant(Value::boolean(TRUTH)))
        }

        fn describe<'node>(&'node self, _: &mut Description<'node>) {}
    }

    #[test]
    fn nodes_of_two_types_in_one_place_are_both_entered_the_general_way() {
        let [one, other] = [Entrance::of::<Always<true>>(), Entrance::of::<Always<false>>()];
        let probe = Probe::nowhere("");
        for (admitted, expected) in
            [(one, one), (one, one), (other, Entrance::GENERAL), (one, Entrance::GENERAL)]
        {
            probe.admit(admitted);
            assert!(probe.entrance().is(expected));
        }
    }
}
