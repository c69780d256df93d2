//! The inlined calls that each line lies in.

use rustc_hash::FxHashMap;
use seaglass_formats::{Graph, Location, SourcePosition};

use crate::dialect;

/// An inlined call, under the calls round it.
pub(super) struct Call<'a> {
    pub(super) outer: Option<usize>,
    pub(super) depth: usize,
    /// The first frame of the callee.
    pub(super) entry: &'a SourcePosition,
    /// Where the guest makes it.
    pub(super) site: Option<&'a Location>,
}

#[derive(Default)]
pub(super) struct Calls<'a> {
    pub(super) all: Vec<Call<'a>>,
    by_frame: FxHashMap<*const SourcePosition, Option<usize>>,
    /// Equal frames are not always shared.
    by_site: FxHashMap<(Option<usize>, [i32; 3], &'a str), usize>,
}

impl<'a> Calls<'a> {
    /// The innermost call round a node. `None` if it has no position, and so could be in any.
    pub(super) fn round(
        &mut self,
        graph: &'a Graph,
        node: usize,
        is_guest: bool,
    ) -> Option<Option<usize>> {
        let dialect = dialect::of(graph);
        let frames = graph.nodes()[node].position()?.frames();
        let mut call = None;
        let is_unseen = |frame: &&SourcePosition| {
            self.by_frame.get(&std::ptr::from_ref(*frame)).inspect(|&&it| call = it).is_none()
        };
        let unseen: Vec<&SourcePosition> = frames.take_while(is_unseen).collect();
        for entry in unseen.into_iter().rev() {
            if let Some(caller) =
                entry.caller().filter(|_| !is_guest || dialect.enters_inlined_guest(entry))
            {
                let site = dialect.calling_location(caller).filter(|_| is_guest);
                // One site may have several callees.
                let callee = dialect.split_locations(entry).1.first().filter(|_| is_guest);
                let numbers = [
                    site.map_or(caller.bci(), |it| it.start),
                    site.map_or(0, |it| it.end),
                    callee.map_or(0, |it| it.start),
                ];
                let name =
                    if is_guest { callee.map_or("", |it| &it.uri) } else { &entry.method().name };
                let number = *self.by_site.entry((call, numbers, name)).or_insert(self.all.len());
                if number == self.all.len() {
                    let depth = call.map_or(0, |outer| self.all[outer].depth + 1);
                    self.all.push(Call { outer: call, depth, entry, site });
                }
                call = Some(number);
            }
            self.by_frame.insert(entry, call);
        }
        Some(call)
    }

    /// The call at a depth that another lies in, or is.
    pub(super) fn at_depth(&self, call: usize, depth: usize) -> Option<usize> {
        std::iter::successors(Some(call), |&it| self.all[it].outer)
            .find(|&it| self.all[it].depth == depth)
    }
}
