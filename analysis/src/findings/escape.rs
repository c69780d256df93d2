//! Why an object had to be allocated: the shortest path from it to a use that needs a real one.
//!
//! The search follows the value forwards, through casts, phis and the objects that hold it. A dump
//! does not record what the compiler's escape analysis saw, so the path is an inference.

use std::collections::VecDeque;
use std::fmt;

use rustc_hash::FxHashMap;
use seaglass_formats::{Edge, EdgeKind, Graph, Node, NodeId, Value};

use super::allocation::allocated_object;
use crate::flow::Kind;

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
        if user.ids_at("virtualObjects").is_empty() {
            steps.push(step_to(graph, user, &edge));
        } else {
            steps.extend(holders(user, id).map(|holder| (holder, None)));
        }
    }
    steps
}

fn step_to(graph: &Graph, user: &Node, edge: &Edge<'_>) -> (Carrier, Option<Route>) {
    let class = user.class().short_name();
    let port = edge.port.name();
    let route = match (Kind::of(user), class) {
        _ if class.ends_with("CallTarget") => {
            let call = graph.users(user.id()).next().map_or(user.id(), |edge| edge.to);
            return ((call, None), Some(Route::Argument));
        }
        (_, "Pi" | "PiArray" | "FixedValueAnchor" | "ValueProxy" | "HotSpotCompression") => None,
        (Kind::Call, _) => Some(Route::Argument),
        (_, "Return") => Some(Route::Return),
        (_, "Unwind") => Some(Route::Throw),
        (Kind::Phi, _) => Some(Route::Merge),
        (Kind::Memory, _) if class != "Unbox" && matches!(port, "value" | "newValue") => {
            Some(Route::Store)
        }
        _ => Some(Route::OtherUse),
    };
    ((user.id(), None), route)
}

/// The objects of a commit that have a value in a field. Its property `object(7)` lists the fields
/// of object 7, as in `Pair[12,15]`. Without that, any of its objects may be the one.
fn holders(commit: &Node, value: NodeId) -> impl Iterator<Item = Carrier> {
    let mut objects = Vec::new();
    if commit.ids_at("values").contains(&value) {
        let holder = |(key, fields): (&str, &Value)| {
            let object: NodeId = key.strip_prefix("object(")?.strip_suffix(')')?.parse().ok()?;
            let mut ids = fields.as_str()?.rsplit_once('[')?.1.split([',', ']']);
            ids.any(|id| id.trim().parse() == Ok(value)).then_some(object)
        };
        objects.extend(commit.properties().iter().filter_map(holder));
        if objects.is_empty() {
            objects.extend(commit.ids_at("virtualObjects"));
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
