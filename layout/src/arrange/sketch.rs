//! What the layout knows about a graph, and what it answers. Sizes are whole pixels.

use crate::geometry::{Point, Rect};

/// A graph reduced to what decides where things go.
#[derive(Default)]
pub(crate) struct Sketch {
    pub items: Vec<Item>,
    pub links: Vec<Link>,
    /// Outer loops come before the loops inside them.
    pub nests: Vec<Nest>,
}

/// A box to place.
pub(crate) struct Item {
    pub width: i32,
    pub height: i32,
    pub role: Role,
    /// The innermost loop that it runs in.
    pub nest: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Control(Control),
    /// Sits right under this control item, as a phi does under its merge.
    Pinned(usize),
    /// A computation. It stays outside the loops that it does not run in.
    Value,
    /// Costs nothing at run time, so it may follow its first user into a loop.
    Note,
}

#[derive(Clone, Copy)]
pub(crate) struct Control {
    /// Rises along every control edge but back edges, and is contiguous within a loop.
    pub position: usize,
    pub frequency: f64,
    /// On a way out by deoptimisation or exception.
    pub aside: bool,
}

/// An edge to route.
pub(crate) struct Link {
    pub from: usize,
    pub to: usize,
    /// Control passes along it. Both its ends are then control items.
    pub control: bool,
    /// Links of one source and family share a trunk.
    pub family: u8,
    /// 0 if it has no label.
    pub label_width: i32,
}

/// A loop.
pub(crate) struct Nest {
    pub header: usize,
    pub parent: Option<usize>,
    /// 1 for an outermost loop.
    pub depth: usize,
}

impl Sketch {
    pub(super) fn control(&self, item: usize) -> Option<Control> {
        match self.items[item].role {
            Role::Control(control) => Some(control),
            _ => None,
        }
    }

    /// A loop and the loops round it, from the inside out.
    pub(super) fn nests_from(&self, nest: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(nest, |&nest| self.nests[nest].parent)
    }

    pub(super) fn encloses(&self, outer: usize, inner: Option<usize>) -> bool {
        let depth = self.nests[outer].depth;
        self.nests_from(inner).find(|&nest| self.nests[nest].depth <= depth) == Some(outer)
    }

    /// The outermost loop that a link leaves.
    pub(super) fn nest_left_by(&self, link: &Link) -> Option<usize> {
        let depth = |nest: Option<usize>| nest.map_or(0, |nest| self.nests[nest].depth);
        let mut source = self.items[link.from].nest;
        let mut target = self.items[link.to].nest;
        let mut left = None;
        while source != target {
            if depth(source) >= depth(target) {
                left = source;
                source = self.nests[source?].parent;
            } else {
                target = self.nests[target?].parent;
            }
        }
        left
    }
}

/// What a stub has to say.
pub(crate) struct StubSubject<'a> {
    /// The items at the other end. There is at least one.
    pub others: &'a [usize],
    /// Whether the first of them is higher up.
    pub points_up: bool,
    /// The link whose label belongs at this end.
    pub labelled: Option<usize>,
    /// Whether there is room for more than an id.
    pub roomy: bool,
}

pub(crate) type StubText<'a> = &'a dyn Fn(StubSubject) -> String;

/// Where everything goes, in the order of the sketch.
#[derive(Default)]
pub(crate) struct Arrangement {
    pub boxes: Vec<Rect>,
    pub routes: Vec<Route>,
    pub stubs: Vec<PlacedStub>,
    pub regions: Vec<Rect>,
}

pub(crate) struct Route {
    /// One path from source to target, or two stubs.
    pub paths: Vec<Vec<Point>>,
    /// The middle of the label's left side.
    pub label_at: Option<Point>,
}

pub(crate) struct PlacedStub {
    pub rect: Rect,
    pub text: String,
    /// The item that it is attached to.
    pub item: usize,
    pub links: Vec<usize>,
}
