//! How Graal and Truffle arrange and name a compilation's groups and graphs.

mod course;
mod identity;
pub(super) mod names;
mod tier;

use std::borrow::Cow;

use seaglass_formats::{Dump, GraphEntry, Group, NodeId, Properties};

pub(super) use self::identity::identifier_in;
use super::Graal;
use crate::dialect::{CompilationWords, Course, Ending, Identity, Shows};

/// Our own properties of an excerpt's outermost group.
mod noted {
    /// Every excerpt has this one.
    pub(super) const PROCESS: &str = "seaglass.process";
    pub(super) const ID: &str = "seaglass.id";
    pub(super) const INFERRED_TIER: &str = "seaglass.inferredTier";
    pub(super) const FAILURE: &str = "seaglass.failure";
    pub(super) const STOPPED_AT: &str = "seaglass.stoppedAt";
}

impl CompilationWords for Graal {
    fn identity(&self, dump: &Dump, graphs: &[GraphEntry]) -> Identity {
        identity::read(dump, graphs)
    }

    fn course(&self, dump: &Dump, graphs: &[GraphEntry]) -> Course {
        course::read(dump, graphs)
    }

    fn shows(&self, dump: &Dump, graph: &GraphEntry) -> Shows {
        let names: Vec<_> = dump.groups_of(graph.index).into_iter().map(Group::name).collect();
        let is_under = |test: fn(&str) -> bool| names.iter().any(|name| test(name));
        if is_under(|name| name == "Inlined ASTs") {
            Shows::InlinedAst
        } else if is_under(|name| name == "AST" || name.starts_with("TruffleAST")) {
            Shows::Ast
        } else if is_under(|name| name == "Call Tree") {
            Shows::CallTree
        } else {
            Shows::Ir
        }
    }

    fn is_guest(&self, groups: &[&Group], graph: &Properties) -> bool {
        identity::is_guest(groups, graph)
    }

    fn failure<'a>(&self, graph: &'a GraphEntry) -> Option<&'a str> {
        course::failure(graph)
    }

    fn failed_node(&self, graph: &GraphEntry) -> Option<NodeId> {
        graph.properties.get("bailoutNode")?.as_i64()?.try_into().ok()
    }

    fn note_for_excerpt(&self, group: &mut Group, identity: &Identity, ending: &Ending) {
        group.properties.insert(noted::PROCESS, identity.process.as_str());
        if let Some(id) = identity.id {
            group.properties.insert(noted::ID, id.to_string().as_str());
        }
        if let Some(tier) = identity.tier.filter(|_| identity.is_tier_inferred) {
            group.properties.insert(noted::INFERRED_TIER, i64::from(tier));
        }
        match ending {
            Ending::Failed(reason) => group.properties.insert(noted::FAILURE, reason.as_str()),
            Ending::Stopped(phase) => group.properties.insert(noted::STOPPED_AT, phase.as_str()),
            Ending::Whole | Ending::Unfinished(_) | Ending::NoIr => {}
        }
    }

    fn short_phase<'a>(&self, graph: &'a GraphEntry) -> &'a str {
        graph.phase.strip_prefix("After phase ").unwrap_or(&graph.phase)
    }

    fn plain_function_name(&self, name: &str) -> String {
        names::plain(name)
    }

    fn is_target(&self, identity: &Identity, name: &str) -> bool {
        let spelt = names::with_underscores;
        spelt(&names::plain(name)) == spelt(&identity.function)
            && names::split_in(name) == identity.split
    }

    fn is_named(&self, identity: &Identity, name: &str) -> bool {
        let split = names::split_in(name);
        names::covers(name, &identity.function) && (split.is_none() || split == identity.split)
    }

    fn function_around_loop<'a>(&self, function: &'a str) -> Option<&'a str> {
        names::around_loop(function)
    }

    fn without_run_specifics<'a>(&self, text: &'a str) -> Cow<'a, str> {
        names::without_run_specifics(text)
    }
}
