//! Reads the source positions of nodes into a tree of [`Stacks`].

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Location, Method, Node, SourcePosition, Value};

use super::{Branch, Stacks};
use crate::dialect::{self, Dialect, Purpose};
use crate::source::SourceName;
use crate::source::frame::Frame;

/// The addresses of what a dumped frame points to, and its numbers. The dump shares these, so this
/// finds most frames again without hashing their text.
type FrameIdentity = (usize, usize, [i32; 3]);

#[derive(Default)]
pub(super) struct Builder {
    stacks: Stacks,
    tips_by_position: FxHashMap<*const SourcePosition, Option<u32>>,
    frames_by_identity: FxHashMap<FrameIdentity, u32>,
    frames_by_value: FxHashMap<Frame, u32>,
    children: FxHashMap<(Option<u32>, u32), u32>,
    guest_sources: FxHashMap<Arc<str>, SourceName>,
    purposes: FxHashMap<*const Method, Purpose>,
    /// The guest frames that a [`Purpose::Placeholder`] carried.
    carried: Vec<u32>,
}

impl Builder {
    /// Gives the node's innermost branch.
    pub(super) fn add_node(&mut self, node: &Node) -> Option<u32> {
        let dialect = dialect::of(node);
        match node.property(Node::POSITION_KEY)? {
            Value::Position(position) => self.add_position(dialect, position),
            Value::String(text) => {
                let frames = dialect.frames_in_text(text, node).into_iter().rev();
                frames.fold(None, |parent, (method, location)| {
                    let frame = match method {
                        Some(method) => Frame::interpreter(&method, Some(&location)),
                        None => Frame::guest(&location, SourceName::from_uri(&location.uri)),
                    };
                    let frame = self.intern(frame, Purpose::Other);
                    Some(self.child(parent, frame))
                })
            }
            _ => None,
        }
    }

    /// A dumper that never writes another line than the first knows no lines.
    pub(super) fn finish(mut self) -> Stacks {
        let frames = &mut self.stacks.frames;
        if self.carried.iter().all(|&frame| frames[frame as usize].line() <= Some(1)) {
            for frame in self.carried {
                let frame = &mut frames[frame as usize];
                frame.set_line(frame.span().is_some_and(|span| span.start == 0).then_some(1));
            }
        }
        self.stacks
    }

    fn add_position(&mut self, dialect: &dyn Dialect, position: &SourcePosition) -> Option<u32> {
        let mut tip = None;
        let mut unseen = Vec::new();
        for dumped in position.frames() {
            if let Some(&known) = self.tips_by_position.get(&std::ptr::from_ref(dumped)) {
                tip = known;
                break;
            }
            unseen.push(dumped);
        }
        for dumped in unseen.into_iter().rev() {
            tip = self.add_dumped_frame(dialect, tip, dumped);
            self.tips_by_position.insert(dumped, tip);
        }
        tip
    }

    fn add_dumped_frame(
        &mut self,
        dialect: &dyn Dialect,
        parent: Option<u32>,
        dumped: &SourcePosition,
    ) -> Option<u32> {
        let (own, guests) = dialect.split_locations(dumped);
        let outer = dumped.caller().map(|caller| dialect.split_locations(caller).1);
        let method = dumped.method();
        let purpose =
            *self.purposes.entry(Arc::as_ptr(method)).or_insert_with(|| dialect.purpose(method));
        let entered = entered_locations(guests, outer.unwrap_or_default());
        let key = identity(Some(method), own);
        let add_own = |builder: &mut Self, parent| {
            let frame = builder.frame_with(key, purpose, |_| Frame::interpreter(method, own));
            Some(builder.child(parent, frame))
        };
        match purpose {
            _ if dialect.is_guest_only(dumped) => self.enter(parent, entered, Purpose::Other),
            Purpose::Placeholder => self.enter(parent, entered, purpose),
            // Leaving out the callee's location puts a call on the line that makes it.
            Purpose::Call => {
                let caller =
                    entered.first().and_then(|callee| self.without_location(parent?, callee));
                add_own(self, caller.or(parent))
            }
            // All of a function's locations lie within its entry.
            Purpose::FunctionEntry => {
                let entry = add_own(self, parent);
                self.enter(entry, entered, purpose)
            }
            _ => {
                let guest = self.enter(parent, entered, purpose);
                add_own(self, guest)
            }
        }
    }

    /// The method that makes a call may bear the callee's location too. If it has just entered
    /// that, this gives the same method's branch outside it.
    fn without_location(&mut self, method: u32, location: &Location) -> Option<u32> {
        let method = self.stacks.branches[method as usize];
        let entered = self.stacks.branches[method.parent? as usize];
        let frame = &self.stacks.frames[entered.frame as usize];
        let is_it =
            frame.is_same_place(&Frame::guest(location, SourceName::from_uri(&location.uri)));
        is_it.then(|| self.child(entered.parent, method.frame))
    }

    /// Adds the guest locations, innermost first, that a method of some purpose enters.
    fn enter(
        &mut self,
        mut parent: Option<u32>,
        entered: &[Location],
        purpose: Purpose,
    ) -> Option<u32> {
        for (depth, location) in entered.iter().enumerate().rev() {
            let frame = self.guest_frame(location);
            match purpose {
                Purpose::Bytecode | Purpose::Dispatch if depth == 0 => {
                    self.stacks.frames[frame as usize].widen_to_function();
                }
                Purpose::Placeholder => self.carried.push(frame),
                _ => {}
            }
            if parent.is_none_or(|parent| self.stacks.branches[parent as usize].frame != frame) {
                parent = Some(self.child(parent, frame));
            }
        }
        parent
    }

    fn guest_frame(&mut self, location: &Location) -> u32 {
        self.frame_with(identity(None, Some(location)), Purpose::Other, |builder| {
            let source = (builder.guest_sources.entry(Arc::clone(&location.uri)))
                .or_insert_with(|| SourceName::from_uri(&location.uri));
            Frame::guest(location, source.clone())
        })
    }

    fn frame_with(
        &mut self,
        key: FrameIdentity,
        purpose: Purpose,
        make: impl FnOnce(&mut Self) -> Frame,
    ) -> u32 {
        if let Some(&index) = self.frames_by_identity.get(&key) {
            return index;
        }
        let frame = make(self);
        let index = self.intern(frame, purpose);
        self.frames_by_identity.insert(key, index);
        index
    }

    fn intern(&mut self, frame: Frame, purpose: Purpose) -> u32 {
        *self.frames_by_value.entry(frame).or_insert_with_key(|frame| {
            self.stacks.frames.push(frame.clone());
            self.stacks.purposes.push(purpose);
            self.stacks.frames.len() as u32 - 1
        })
    }

    fn child(&mut self, parent: Option<u32>, frame: u32) -> u32 {
        *self.children.entry((parent, frame)).or_insert_with(|| {
            let Stacks { frames, branches, .. } = &mut self.stacks;
            let outer = parent.and_then(|parent| branches[parent as usize].guest);
            let own = &frames[frame as usize];
            // A builtin's text in memory gives way to its caller, but a program's has its own lines.
            let goes_on = outer.is_some_and(|it| frames[it as usize].source() == own.source());
            let is_readable = own.line().is_some() && (goes_on || !own.source().is_in_memory());
            let guest = if own.is_guest() && (is_readable || outer.is_none()) {
                Some(frame)
            } else {
                outer
            };
            branches.push(Branch { frame, parent, guest });
            branches.len() as u32 - 1
        })
    }
}

fn identity(method: Option<&Arc<Method>>, location: Option<&Location>) -> FrameIdentity {
    (
        method.map_or(0, |method| Arc::as_ptr(method).addr()),
        location.map_or(0, |location| Arc::as_ptr(&location.uri).addr()),
        location.map_or([-1; 3], |location| [location.line, location.start, location.end]),
    )
}

/// The guest locations of a frame that its caller does not already have.
fn entered_locations<'a>(own: &'a [Location], outer: &[Location]) -> &'a [Location] {
    let is_same = |(ours, theirs): &(&Location, &Location)| {
        (ours.line, ours.start, ours.end) == (theirs.line, theirs.start, theirs.end)
    };
    // Truffle repeats the caller's whole list, so its innermost entry is enough to recognise it.
    let extra = own.len().checked_sub(outer.len());
    let repeats_all = |extra: &usize| own[*extra..].iter().zip(outer).take(1).all(|x| is_same(&x));
    let entered = extra.filter(repeats_all).unwrap_or_else(|| {
        own.len() - own.iter().rev().zip(outer.iter().rev()).take_while(is_same).count()
    });
    &own[..entered]
}
