//! Tests a pattern against the text of inlining stacks, as IGV's `nodeSourcePosition=…` does.
//!
//! One stack's text runs to tens of kilobytes, and nodes share most of it. So a pattern is tried
//! once on each piece of the smallest kind that it could need.

use std::ptr;

use regex_automata::meta::Regex;
use rustc_hash::FxHashMap;
use seaglass_formats::{Node, SourcePosition, Value};

use crate::Analysis;
use crate::stack::Frame;

/// How much of a stack's text a pattern has to see at once.
#[derive(Debug, Clone, Copy)]
pub(super) enum Piece {
    /// A method and a place in a file. A graph has few of these.
    Place,
    /// A whole line, which ends in a bytecode index.
    Line,
}

impl Piece {
    /// `None` for a pattern that spans lines.
    pub(super) fn needed_by(pattern: &str) -> Option<Self> {
        let mentions = |parts: &[&str]| parts.iter().any(|part| pattern.contains(part));
        if mentions(&[r"\n", r"\A", r"\z", "(?s"]) {
            None
        } else if mentions(&["bci", " ", r"\s", r"\[", r"\]", r"\)\("]) {
            Some(Self::Line)
        } else {
            Some(Self::Place)
        }
    }
}

/// Keeps the nodes, by index, whose stack's text holds the pattern.
pub(super) fn retain_matching(
    nodes: &mut Vec<usize>,
    analysis: &Analysis,
    pattern: &Regex,
    piece: Piece,
) {
    let by_place = matches!(piece, Piece::Place)
        .then(|| analysis.stacks().nodes_under(|frame| pattern.is_match(&place_text(frame))));
    let mut known = FxHashMap::default();
    let stack_of = |node: usize| analysis.graph().nodes()[node].property(Node::POSITION_KEY);
    nodes.retain(|&node| match (stack_of(node), &by_place) {
        (Some(Value::String(text)), _) => pattern.is_match(&**text),
        (_, Some(is_under)) => is_under[node],
        (Some(Value::Position(position)), None) => has_line(position, pattern, &mut known),
        _ => false,
    });
}

fn place_text(frame: &Frame) -> String {
    let method = frame.qualified_method().unwrap_or_default();
    format!("{method}({}:{})", frame.source().as_dumped(), frame.line().map_or(-1, i64::from))
}

/// `known` has the answer for each frame, together with its callers, that was seen before.
fn has_line(
    position: &SourcePosition,
    pattern: &Regex,
    known: &mut FxHashMap<*const SourcePosition, bool>,
) -> bool {
    let (mut unseen, mut is_found) = (Vec::new(), false);
    for frame in position.frames() {
        if let Some(&answer) = known.get(&ptr::from_ref(frame)) {
            is_found = answer;
            break;
        }
        unseen.push(frame);
    }
    for frame in unseen.into_iter().rev() {
        is_found = is_found || pattern.is_match(&frame.frame_text());
        known.insert(frame, is_found);
    }
    is_found
}
