//! Decodes one graph, after replaying those that it is a difference from.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::markup::Markup;
use super::written::{Contents, Detail, Link, Written, WrittenBlock};
use super::{INPUTS, Index, MISSING_USERS, MORE_INPUTS, PACKAGE};
use crate::bgv::{Input, Parsed};
use crate::{Block, EdgeKind, Graph, Node, NodeClass, NodeId, Properties};

/// How many of a node's inputs may be empty. An index alone must not size an allocation.
const MOST_GAPS: usize = 64;

/// The graph that was decoded last, from which the next may be a difference.
pub(crate) struct Replayed(usize, Contents);

impl Index {
    pub(crate) fn decode(
        &self,
        index: usize,
        input: &mut Input,
        last: &mut Option<Replayed>,
    ) -> Parsed<Graph> {
        let known = last.as_ref().map(|Replayed(index, _)| *index);
        let chain = std::iter::successors(self.bases[index], |&graph| self.bases[graph]);
        let mut chain: Vec<usize> = chain.take_while(|&graph| Some(graph) != known).collect();
        chain.insert(0, index);
        let goes_on = chain.last().is_some_and(|&first| self.bases[first].is_some());
        let mut contents =
            last.take().filter(|_| goes_on).map_or_else(Contents::default, |it| it.1);
        let mut written = Written::default();
        for bytes in chain.into_iter().rev().map(|graph| &self.graphs[graph].bytes) {
            let mut markup = Markup::at(input, bytes.start);
            // `<graph/>` has no end to read up to.
            written = if bytes.is_empty() {
                Written::default()
            } else {
                Written::read(&mut markup, Detail::All)?
            };
            contents.apply(&mut written);
        }
        let entry = &self.graphs[index];
        let graph = Graph::new(&*entry.name, nodes(&contents)).with_blocks(blocks(written.blocks));
        *last = Some(Replayed(index, contents));
        Ok(graph.with_properties(entry.properties.clone()))
    }
}

/// An edge of which both ends are missing has no node to hold it, and is left out.
fn nodes(contents: &Contents) -> Vec<Node> {
    let copies = contents.links.iter().flat_map(|(link, &count)| std::iter::repeat_n(*link, count));
    let mut links: Vec<Link> = copies.collect();
    links.sort_unstable();
    let (mut inputs, mut missing_users) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
    for run in links.chunk_by(|one, next| one.to == next.to) {
        if contents.nodes.contains_key(&run[0].to) {
            inputs.insert(run[0].to, run);
        } else {
            run.iter().for_each(|link| missing_users.entry(link.from).or_default().push(link.to));
        }
    }
    let mut in_order: Vec<_> = contents.nodes.iter().collect();
    in_order.sort_unstable_by_key(|(_, (turn, _))| *turn);
    let mut classes = FxHashMap::default();
    let node = |(&id, (_, properties)): (&NodeId, &(usize, Option<Properties>))| {
        let properties = properties.clone().unwrap_or_default();
        let name = properties.get_str("name").filter(|name| !name.is_empty()).unwrap_or("?");
        let class = classes.entry(name.to_owned()).or_insert_with(|| class(name));
        let (numbered, more) = by_number(inputs.get(&id).copied().unwrap_or_default());
        let node = Node::new(id, class).with_edges(INPUTS, numbered).with_edges(MORE_INPUTS, more);
        node.with_edges(MISSING_USERS, missing_users.remove(&id).unwrap_or_default())
            .with_properties(properties)
    };
    in_order.into_iter().map(node).collect()
}

fn class(name: &str) -> Arc<NodeClass> {
    let is_word = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    NodeClass::new(format!("{PACKAGE}{}", if is_word { name } else { "Node" }), name)
        .with_input_list(INPUTS, EdgeKind::Value)
        .with_input_list(MORE_INPUTS, EdgeKind::Value)
        .with_successor_list(MISSING_USERS)
        .shared()
}

/// The inputs at their numbers, and those that cannot be.
fn by_number(links: &[Link]) -> (Vec<NodeId>, Vec<NodeId>) {
    let (mut numbered, mut more) = (Vec::new(), Vec::new());
    for link in links {
        match usize::try_from(link.to_index) {
            Ok(index) if (numbered.len()..links.len() + MOST_GAPS).contains(&index) => {
                numbered.resize(index, Node::NONE);
                numbered.push(link.from);
            }
            _ => more.push(link.from),
        }
    }
    (numbered, more)
}

/// Blocks whose names are not all numbers are numbered in order.
fn blocks(written: Vec<WrittenBlock>) -> Vec<Block> {
    let numbers: Option<Vec<i32>> = written.iter().map(|block| block.name.parse().ok()).collect();
    let numbers = numbers.unwrap_or_else(|| (0..).take(written.len()).collect());
    let by_name: FxHashMap<_, _> = written.iter().map(|it| &it.name).zip(&numbers).collect();
    let block = |(block, &id): (&WrittenBlock, &i32)| Block {
        id,
        nodes: block.nodes.clone(),
        successors: block.successors.iter().filter_map(|name| Some(**by_name.get(name)?)).collect(),
    };
    written.iter().zip(&numbers).map(block).collect()
}
