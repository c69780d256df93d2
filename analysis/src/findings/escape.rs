//! Why an object had to be allocated: the shortest path from it to a use that needs a real one.
//!
//! The search follows the value forwards, through casts, phis and the objects that hold it. A dump
//! does not record what the compiler's escape analysis saw, so the path is an inference.

use std::collections::VecDeque;
use std::fmt;

use rustc_hash::FxHashMap;
use seaglass_formats::{Edge, EdgeKind, Graph, Node, NodeId};

use crate::dialect::{self, CallKind, Kind, Op, Role};

/// How many uses are looked at for one object, so that a graph's objects take linear time.
const MAX_USES: usize = 500;

/// The kind of use that makes an object escape. Those before `Merge` leave no doubt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Route {
    /// It is an argument of a call.
    Argument,
    /// It is written to the heap.
    Store,
    /// It is returned.
    Return,
    /// It is thrown.
    Throw,
    /// It meets another value at a merge or a loop header.
    Merge,
    /// Some other node works on it.
    OtherUse,
    /// The search gave up before it came to any use.
    OutOfReach,
    /// Nothing uses it but deoptimisation state.
    Unknown,
}

/// How an object escapes. `Display` says it in words.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Escape {
    route: Route,
    /// The nodes from the object to the use by which it escapes.
    pub path: Vec<NodeId>,
    /// The name of the last of them.
    end: String,
}

/// A node that has the object or holds it, and for a virtual object the commit that makes it.
type Carrier = (NodeId, Option<NodeId>);

impl Escape {
    /// The call that it is an argument of.
    pub(crate) fn call(&self) -> Option<NodeId> {
        self.path.last().copied().filter(|_| self.route == Route::Argument)
    }

    /// Whether it is what the function returns or throws.
    pub(crate) fn is_result(&self) -> bool {
        matches!(self.route, Route::Return | Route::Throw)
    }

    /// `object` is one of the virtual objects of `allocator`, or else the allocator itself.
    pub(super) fn of(graph: &Graph, allocator: NodeId, object: NodeId) -> Self {
        let mut came_from = FxHashMap::default();
        let mut queue = VecDeque::from([(object, (object != allocator).then_some(allocator))]);
        let mut best = (Route::Unknown, object);
        let mut budget = MAX_USES;
        while best.0 >= Route::Merge
            && budget > 0
            && let Some(carrier) = queue.pop_front()
        {
            for (next, route) in steps(graph, carrier).into_iter().take(budget) {
                budget -= 1;
                if next.0 == object || came_from.contains_key(&next.0) {
                    continue;
                }
                came_from.insert(next.0, carrier.0);
                if let Some(route) = route.filter(|&route| route < best.0) {
                    best = (route, next.0);
                }
                if matches!(route, None | Some(Route::Merge)) {
                    queue.push_back(next);
                }
            }
        }
        if budget == 0 {
            best.0 = best.0.min(Route::OutOfReach);
        }
        let (route, end) = best;
        let mut path: Vec<_> =
            std::iter::successors(Some(end), |id| came_from.get(id).copied()).collect();
        path.reverse();
        let end = match graph.node(end) {
            Some(node) if route != Route::Merge => node.name().into_owned(),
            _ => format!("phi#{end}"),
        };
        Self { route, path, end }
    }
}

/// Where the object goes next, each with the route if it escapes there.
fn steps(graph: &Graph, (id, commit): Carrier) -> Vec<(Carrier, Option<Route>)> {
    if let Some(commit) = commit {
        let value = allocated_object(graph, commit, id).map(|value| (value, None));
        let holders = graph.node(commit).into_iter().flat_map(|commit| holders(commit, id));
        return value.into_iter().chain(holders).map(|carrier| (carrier, None)).collect();
    }
    let mut steps = Vec::new();
    let uses = graph.users(id).filter(|edge| edge.kind() == EdgeKind::Value);
    let uses = uses.filter_map(|edge| Some((graph.node(edge.to)?, edge)));
    for (user, edge) in uses.filter(|(user, _)| Kind::of(user) != Kind::State).take(MAX_USES) {
        if Op::of(user) != Op::Commit {
            steps.push(step_to(graph, user, &edge));
        } else {
            steps.extend(holders(user, id).map(|holder| (holder, None)));
        }
    }
    steps
}

fn step_to(graph: &Graph, user: &Node, edge: &Edge<'_>) -> (Carrier, Option<Route>) {
    let dialect = dialect::of(graph);
    let route = match dialect.classify(user.class()) {
        (_, Op::CallTarget) => {
            let call = graph.users(user.id()).find_map(|edge| graph.node(edge.to)).unwrap_or(user);
            // The guest call that follows it is the better reason.
            let is_aside = dialect.callee(graph, call).kind == CallKind::Bookkeeping;
            return (
                (call.id(), None),
                Some(if is_aside { Route::OtherUse } else { Route::Argument }),
            );
        }
        (_, op) if op.is_cast() => None,
        (Kind::Call, _) => Some(Route::Argument),
        (_, Op::Return) => Some(Route::Return),
        (_, Op::Unwind) => Some(Route::Throw),
        (Kind::Phi, _) => Some(Route::Merge),
        (Kind::Memory, op) if op != Op::Unbox && dialect.role(edge) == Role::Value => {
            Some(Route::Store)
        }
        _ => Some(Route::OtherUse),
    };
    ((user.id(), None), route)
}

/// The objects of a commit that have a value in a field. If the dump does not say, any may.
fn holders(commit: &Node, value: NodeId) -> impl Iterator<Item = Carrier> {
    let dialect = dialect::of(commit);
    let mut objects = Vec::new();
    if dialect.ids_at(commit, Role::Values).contains(&value) {
        objects = dialect.holders(commit, value);
        if objects.is_empty() {
            objects.extend(dialect.ids_at(commit, Role::VirtualObjects));
        }
    }
    objects.sort_unstable();
    objects.into_iter().map(|object| (object, Some(commit.id())))
}

impl fmt::Display for Escape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match self.route {
            Route::Argument => "escapes as an argument of",
            Route::Store => "escapes into the heap at",
            Route::Return | Route::Throw => "escapes at",
            Route::Merge => "meets another value at",
            Route::OtherUse => "is needed by",
            Route::OutOfReach => {
                return write!(formatter, "it does not escape by the first {MAX_USES} uses");
            }
            Route::Unknown => {
                return formatter.write_str("no use of it was found but deoptimisation");
            }
        };
        let path: Vec<String> = self.path.iter().map(NodeId::to_string).collect();
        write!(formatter, "{how} {} (inferred path: {})", self.end, path.join(" > "))
    }
}

/// The allocated object that a commit makes of a virtual object. One that only its fellows refer
/// to has none.
pub(super) fn allocated_object(graph: &Graph, commit: NodeId, object: NodeId) -> Option<NodeId> {
    let dialect = dialect::of(graph);
    let users = graph.users(object).filter(|edge| dialect.role(edge) == Role::VirtualObject);
    users.map(|edge| edge.to).find(|&user| {
        graph.node(user).is_some_and(|user| dialect.linked(user, Role::Commit) == Some(commit))
    })
}
