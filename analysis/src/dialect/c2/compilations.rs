//! How C2 names its compilations and its phases, and which options make it dump.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::{Dump, Graph, GraphEntry, Group, NodeId, Properties};

use super::C2;
use crate::dialect::{
    CompilationWords, Course, Ending, Identity, Making, OptionWords, Setting, Shows,
};
use crate::pattern::fixed_regex;

/// `static jint a.b.GCD.compute(jint, jint)`
static METHOD: LazyLock<Regex> = LazyLock::new(|| fixed_regex(r"([^\s.(]+)(?:\.|::)([^\s.(]+)\("));
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| fixed_regex(r"0x[0-9a-f]{8,}"));

/// An excerpt's group has this property, so that it is not taken for a compilation that stopped.
const EXCERPT: &str = "seaglass.process";

/// Names of phases are compared in lower case, since their case has changed between releases.
fn is_one_of(graph: &GraphEntry, names: &[&str]) -> bool {
    names.iter().any(|name| graph.phase.to_lowercase().starts_with(name))
}

impl CompilationWords for C2 {
    fn identity(&self, dump: &Dump, graphs: &[GraphEntry]) -> Identity {
        let group = dump.groups_of(graphs[0].index).first().copied();
        let text = |key| group.and_then(|group| group.properties.get_str(key));
        let name = group.map(|group| group.name().into_owned()).unwrap_or_default();
        let osr = if text("osr").is_some_and(|it| it != "false") { "<OSR>" } else { "" };
        Identity {
            function: self.plain_function_name(&name) + osr,
            id: text("compilationId").and_then(|id| id.parse().ok()),
            target: name + osr,
            ..Identity::default()
        }
    }

    /// Macro expansion lowers allocations and locks. At level 2, only the graph after it may be dumped.
    fn course(&self, dump: &Dump, graphs: &[GraphEntry]) -> Course {
        let own_group = graphs.first().and_then(|graph| graph.group);
        let phases: Vec<&GraphEntry> = graphs.iter().filter(|it| it.group == own_group).collect();
        let place_of = |names: &[&str]| phases.iter().position(|it| is_one_of(it, names));
        let landing = place_of(&["before macro expansion"])
            .or_else(|| place_of(&["macro expand", "after macro expansion"])?.checked_sub(1))
            .or_else(|| place_of(&["before matching"]));
        let is_excerpt =
            dump.groups_of(graphs[0].index).iter().any(|it| it.properties.get(EXCERPT).is_some());
        let has_stopped = !is_excerpt
            && place_of(&["after parsing"]).is_some()
            && place_of(&["final code"]).is_none();
        let ending = match (phases.last(), place_of(&["failure"])) {
            (_, Some(failure)) => Ending::Failed(phases[failure].phase.clone()),
            (Some(last), _) if has_stopped && landing.is_some() => {
                Ending::Stopped(last.phase.clone())
            }
            (Some(last), _) if has_stopped => Ending::Unfinished(last.phase.clone()),
            _ => Ending::Whole,
        };
        let landing = landing.map(|place| &phases[place]).or(phases.last()).map(|it| it.index);
        Course { phases: phases.iter().map(|it| it.index).collect(), landing, ending }
    }

    fn shows(&self, _: &Dump, _: &GraphEntry) -> Shows {
        Shows::Ir
    }

    fn is_guest(&self, _: &[&Group], _: &Properties) -> bool {
        false
    }

    fn failure<'a>(&self, graph: &'a GraphEntry) -> Option<&'a str> {
        is_one_of(graph, &["failure"]).then_some(&graph.phase)
    }

    fn failed_node(&self, _: &GraphEntry) -> Option<NodeId> {
        None
    }

    fn note_for_excerpt(&self, group: &mut Group, identity: &Identity, ending: &Ending) {
        if *ending == Ending::Whole {
            group.properties.insert(EXCERPT, identity.process.as_str());
        }
    }

    fn short_phase<'a>(&self, graph: &'a GraphEntry) -> &'a str {
        &graph.phase
    }

    fn plain_function_name(&self, name: &str) -> String {
        let found = METHOD.captures(name).map(|it| it.extract::<2>().1);
        found.map_or_else(|| name.to_owned(), |[class, method]| format!("{class}.{method}"))
    }

    fn is_named(&self, identity: &Identity, name: &str) -> bool {
        let function = self.function_around_loop(&identity.function).unwrap_or(&identity.function);
        let name = name.replace("::", ".");
        identity.function == name || format!(".{function}").ends_with(&format!(".{name}"))
    }

    fn is_target(&self, identity: &Identity, name: &str) -> bool {
        identity.target == name
    }

    fn function_around_loop<'a>(&self, function: &'a str) -> Option<&'a str> {
        function.strip_suffix("<OSR>")
    }

    fn without_run_specifics<'a>(&self, text: &'a str) -> Cow<'a, str> {
        ADDRESS.replace_all(text, "0x")
    }
}

impl OptionWords for C2 {
    fn making(&self, graph: Option<&Graph>, _: Option<(&Dump, usize)>) -> Making {
        let has_schedule = graph.is_some_and(|graph| !graph.blocks().is_empty());
        Making { is_guest: Some(false), has_schedule, ..Making::default() }
    }

    fn compiler_name(&self, _: &Making) -> String {
        "HotSpot's C2, or another writer of IGV's XML".to_owned()
    }

    fn spell(&self, setting: Setting, _: &Making) -> Option<String> {
        match setting {
            Setting::MainPhases => Some("-XX:PrintIdealGraphLevel=2".to_owned()),
            Setting::EveryPhase => Some("-XX:PrintIdealGraphLevel=4".to_owned()),
            _ => None,
        }
    }

    fn recipes(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn how_to_send(&self, port: u16) -> String {
        format!(
            "a debug JDK sends here with -XX:PrintIdealGraphLevel=2 -XX:PrintIdealGraphPort={port}"
        )
    }

    fn was_on(&self, _: Setting, _: &Making) -> Option<bool> {
        None
    }
}
