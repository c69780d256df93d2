//! Which words of the record each call and each way out has to write.
//!
//! A record lists the outermost frame's values first, so sites in one inlined call begin alike.
//!
//! - A word that holds the right value on every path to a site is not written again. Only sites write
//!   these words. A loop starts out knowing what held before it and none of its calls changes, so a
//!   value that is made anew in each round is never taken for the last round's.
//! - Ways out that begin with the same words jump to a shared *tail* that writes those.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::site::{self, Site};
use crate::Schedule;
use crate::ir::{BlockId, Graph, NodeId, Op};

/// Fewer stores than this are not worth a jump.
const LEAST_SHARED: usize = 3;

/// The index of one of a site's words, and its value.
pub(super) type Store = (usize, NodeId);

/// What one site writes, or one tail.
#[derive(Clone, Default)]
pub(super) struct Writing {
    /// How many words the site has in all.
    words: usize,
    pub(super) stores: Vec<Store>,
    /// The index of the tail that writes the rest.
    pub(super) tail: Option<usize>,
}

/// What each call and each way out stores, so that the interpreter can take over there.
pub struct Records {
    pub(super) sites: FxHashMap<NodeId, (Site, Writing)>,
    pub(super) tails: Vec<Writing>,
}

/// How much one call or way out stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stores {
    /// The values that the interpreter would need.
    pub words: usize,
    /// Those that it stores itself. The others are in place already, or stored by code that it shares.
    pub own: usize,
}

/// The value in each word, where that is known.
type Content = Vec<Option<NodeId>>;

fn is_way_out(op: &Op) -> bool {
    matches!(op, Op::Deoptimize { .. } | Op::Refuted(_))
}

impl Records {
    /// Unless `shares`, every site writes all its words.
    pub(crate) fn new(graph: &Graph, schedule: &Schedule, shares: bool) -> Self {
        let nodes = || schedule.cfg.blocks().iter().flat_map(|&block| graph[block].nodes());
        let describe = |node| {
            let (site, values) = site::describe(graph, node);
            let (words, stores) = (values.len(), values.into_iter().enumerate().collect());
            (node, (site, Writing { words, stores, tail: None }))
        };
        let is_site =
            |&node: &NodeId| graph[node].op.callee().is_some() || is_way_out(&graph[node].op);
        let mut records =
            Self { sites: nodes().filter(is_site).map(describe).collect(), tails: Vec::new() };
        if shares {
            records.drop_known_words(graph, schedule);
            let ways_out: Vec<NodeId> =
                nodes().filter(|&node| is_way_out(&graph[node].op)).collect();
            records.share_tails(&ways_out);
        }
        records
    }

    /// `None` for a node that is no call and no way out.
    pub fn stores_at(&self, node: NodeId) -> Option<Stores> {
        let (_, writing) = self.sites.get(&node)?;
        Some(Stores { words: writing.words, own: writing.stores.len() })
    }

    fn drop_known_words(&mut self, graph: &Graph, schedule: &Schedule) {
        let mut at_end = SecondaryMap::<BlockId, Content>::new();
        for &block in schedule.cfg.blocks() {
            let entering = &graph[block].predecessors;
            let mut content = entering.first().map_or(Content::new(), |&from| at_end[from].clone());
            match schedule.cfg.loop_at(block) {
                Some(entered) => {
                    let steps = entered.blocks.iter().flat_map(|&block| &graph[block].body);
                    let calls = steps.filter_map(|node| self.sites.get(node));
                    for &(word, value) in calls.flat_map(|(_, writing)| &writing.stores) {
                        content
                            .get_mut(word)
                            .into_iter()
                            .for_each(|it| _ = it.take_if(|it| *it != value));
                    }
                }
                None => {
                    for other in entering.iter().skip(1).map(|&from| &at_end[from]) {
                        content.truncate(other.len());
                        let differing =
                            content.iter_mut().zip(other).filter(|(own, other)| own != other);
                        differing.for_each(|(own, _)| *own = None);
                    }
                }
            }
            for node in graph[block].nodes() {
                let Some((_, writing)) = self.sites.get_mut(&node) else { continue };
                content.resize(content.len().max(writing.stores.len()), None);
                writing.stores.retain(|&(word, value)| content[word].replace(value) != Some(value));
            }
            if !graph[block].successors.is_empty() {
                at_end[block] = content;
            }
        }
    }

    /// The lists of stores form a tree by their beginnings. A tail ends where that forks.
    fn share_tails(&mut self, ways_out: &[NodeId]) {
        let mut branches = FxHashMap::<(usize, Store), usize>::default();
        let mut users = vec![0_usize];
        let mut path_of = |node: &NodeId| -> Vec<usize> {
            let step = |at: &mut usize, &store: &Store| {
                *at = *branches.entry((*at, store)).or_insert(users.len());
                users.resize(users.len().max(*at + 1), 0);
                users[*at] += 1;
                Some(*at)
            };
            self.sites[node].1.stores.iter().scan(0, step).collect()
        };
        let paths: Vec<Vec<usize>> = ways_out.iter().map(&mut path_of).collect();

        let mut tail_ending_at = FxHashMap::default();
        for (node, path) in ways_out.iter().zip(paths) {
            let Some((_, writing)) = self.sites.get_mut(node) else { continue };
            let mut start = 0;
            for (index, &at) in path.iter().enumerate().take_while(|&(_, &at)| users[at] > 1) {
                let forks = path.get(index + 1).is_none_or(|&next| users[next] < users[at]);
                if forks && index + 1 - start >= LEAST_SHARED {
                    let tail = *tail_ending_at.entry(at).or_insert_with(|| {
                        let stores = writing.stores[start..=index].to_vec();
                        self.tails.push(Writing { stores, ..*writing });
                        self.tails.len() - 1
                    });
                    (writing.tail, start) = (Some(tail), index + 1);
                }
            }
            writing.stores.drain(..start);
        }
    }
}
