//! A name for each value that needs one: the guest's variable, or else its field, callee or type.

use rustc_hash::{FxHashMap, FxHashSet};

use super::roles::Roles;
use crate::dialect::{self, Kind, Op, Role};

const LONGEST: usize = 24;
const KEYWORDS: [&str; 22] = [
    "and", "block", "break", "case", "continue", "default", "else", "fits", "goto", "guard", "if",
    "is", "it", "loop", "new", "not", "null", "or", "pass", "return", "switch", "throw",
];

/// Gives out names as they are first written, so that their numbers rise down the listing.
pub(super) struct Names<'a> {
    roles: &'a Roles<'a>,
    variables: FxHashMap<usize, &'a str>,
    given: FxHashMap<usize, String>,
    taken: FxHashSet<String>,
    counts: FxHashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(roles: &'a Roles<'a>) -> Self {
        let (graph, mut variables) = (roles.graph, FxHashMap::default());
        for (_, state) in
            graph.nodes().iter().enumerate().filter(|(it, _)| roles.flow.kind(*it) == Kind::State)
        {
            for (name, value) in dialect::of(graph).variables(graph, state) {
                let Some(held) = graph.index_of(value).filter(|_| !name.is_empty()) else {
                    continue;
                };
                let value = roles.resolve(held);
                // A cast of a parameter may be in any variable.
                if value == held || roles.flow.op(value) != Op::Parameter {
                    variables.entry(value).or_insert(name);
                }
            }
        }
        let taken = KEYWORDS.map(str::to_owned).into_iter().collect();
        let (given, counts) = Default::default();
        let mut names = Self { roles, variables, given, taken, counts };
        // No line assigns a parameter, so only its plain name tells which it is.
        for node in (0..graph.nodes().len()).filter(|&it| roles.flow.op(it) == Op::Parameter) {
            names.of(node);
        }
        names
    }

    pub(super) fn of(&mut self, node: usize) -> &str {
        if !self.given.contains_key(&node) {
            let stem = self.stem(node);
            let count = self.counts.entry(stem.clone()).or_default();
            let gap = if stem.ends_with(|it: char| it.is_ascii_digit()) { "_" } else { "" };
            let name = loop {
                *count += 1;
                let name = if *count == 1 { stem.clone() } else { format!("{stem}{gap}{count}") };
                if self.taken.insert(name.clone()) {
                    break name;
                }
            };
            self.given.insert(node, name);
        }
        &self.given[&node]
    }

    fn stem(&self, node: usize) -> String {
        let (roles, graph) = (self.roles, self.roles.graph);
        let variable = |node: usize| self.variables.get(&node).map(|&name| name.to_owned());
        let by_origin = |node: usize| {
            dialect::of(graph).name_for(graph, &graph.nodes()[node]).map(uncapitalised)
        };
        let first_values =
            || roles.all_at(node, Role::Values).take(2).flatten().map(|value| roles.resolve(value));
        // An inlined function's `self` is better known as the field that it was loaded from.
        let field = || {
            by_origin(node)
                .filter(|it| roles.flow.kind(node) == Kind::Memory && !self.taken.contains(it))
        };
        let variable_or_field = variable(node)
            .map(|it| if self.taken.contains(&it) { field().unwrap_or(it) } else { it });
        let word = variable_or_field.or_else(|| match roles.flow.op(node) {
            Op::Phi => first_values().find_map(variable).or_else(|| {
                let origins = first_values().filter(|&it| roles.flow.kind(it) == Kind::Memory);
                origins.chain([node]).find_map(by_origin)
            }),
            _ => by_origin(node),
        });
        let letters = word
            .iter()
            .flat_map(|word| word.chars())
            .filter(|it| it.is_alphanumeric() || *it == '_');
        let stem: String = letters.skip_while(|it| !it.is_alphabetic()).take(LONGEST).collect();
        if stem.is_empty() { "v".to_owned() } else { stem }
    }
}

/// `SLObject` as `slObject`.
fn uncapitalised(mut word: String) -> String {
    let capitals = word.bytes().take_while(u8::is_ascii_uppercase).count();
    let end = if capitals > 1 && capitals < word.len() { capitals - 1 } else { capitals };
    word[..end].make_ascii_lowercase();
    word
}
