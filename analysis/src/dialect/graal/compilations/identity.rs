//! Reads a compilation's function, number, split and tier, wherever a GraalVM release puts them.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::{Dump, GraphEntry, Group, Properties};

use super::{Graal, names, noted, tier};
use crate::dialect::{CompilationWords, Identity, Shows};
use crate::pattern::fixed_regex;

/// `TruffleHotSpotCompilation-2614[root primesNext]`, as a property or as a file's name.
static IDENTIFIER: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"(?s)Compilation-([0-9]+)\[(.*)\]"));

/// `TruffleIR::f()`, `TruffleIR.Tier2.f()`, `TruffleAST::f` or `61:Hot.work(List)`.
static GROUP_NAME: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(concat!(
        r"(?s)^(?:Truffle(?:IR|AST)?(?:::|\.Tier(?<tier>[0-9])\.)(?<guest>.*?)(?:\(\))?",
        r"|(?<id>[0-9]+):(?<java>.*))$"
    ))
});

/// `StructuredGraph:10{root work, HotSpotMethod<OptimizedCallTarget.profiledPERoot(Object[])>}`.
static GUEST_GRAPH: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"(?s)^\w+:[0-9]+\{(.*), \w+<OptimizedCallTarget\."));

pub(super) fn is_guest(groups: &[&Group], graph: &Properties) -> bool {
    let names_guest = |group: &&Group| {
        GROUP_NAME.captures(&group.name()).is_some_and(|it| it.name("guest").is_some())
    };
    groups.iter().any(names_guest)
        || guest_in(graph).is_some()
        || graph.get_str("compilationIdentifier").is_some_and(|it| it.starts_with("Truffle"))
        || graph.get_str("scope").is_some_and(|it| it.split('.').any(|part| part == "Truffle"))
}

fn guest_in(graph: &Properties) -> Option<&str> {
    Some(GUEST_GRAPH.captures(graph.get_str("graph")?)?.extract::<1>().1[0])
}

pub(super) fn read(dump: &Dump, graphs: &[GraphEntry]) -> Identity {
    let groups = dump.groups_of(graphs[0].index);
    let property = |key| groups.first()?.properties.get(key);
    let file_name = dump.path().file_name().unwrap_or_default().to_string_lossy();
    let group_name = groups.first().map_or_else(|| file_name.clone(), |group| group.name());
    let in_group = GROUP_NAME.captures(&group_name);
    let part = |name: &str| Some(in_group.as_ref()?.name(name)?.as_str());

    let of_graphs =
        graphs.iter().rev().map(|graph| graph.properties.get_str("compilationIdentifier"));
    let of_group = groups.first().map(|group| group.properties.get_str("compilationId"));
    let stated = of_graphs.chain(of_group).flatten().find_map(identifier_in);
    let id = (stated.map(|[id, _]| id).or(part("id")))
        .or_else(|| groups.first()?.properties.get_str(noted::ID))
        .or_else(|| identifier_in(&file_name).map(|[id, _]| id));
    let name = match (stated, part("guest")) {
        (Some([_, name]), _) => name.to_owned(),
        (None, Some(guest)) => respelt(guest, dump, graphs).unwrap_or_else(|| guest.to_owned()),
        (None, None) => part("java").unwrap_or(&group_name).to_owned(),
    };

    let is_guest = graphs.iter().any(|graph| is_guest(&groups, &graph.properties));
    let number = |key| property(key)?.as_i64()?.try_into().ok();
    let stated_tier = part("tier").and_then(|digit| digit.parse().ok()).or_else(|| number("tier"));
    let inferred_tier = || number(noted::INFERRED_TIER).or_else(|| tier::inferred(graphs));
    let tier = stated_tier.or_else(|| inferred_tier().filter(|_| is_guest));
    let folder = dump.path().parent().and_then(Path::file_name).unwrap_or_default().display();
    let vm = dump.properties().get_str("vm.uuid").unwrap_or_default();
    let process = property(noted::PROCESS).map_or(format!("{folder} {vm}"), |it| it.text().into());
    Identity {
        function: names::plain(&name),
        split: names::split_in(&name),
        id: id.and_then(|digits| digits.parse().ok()),
        tier,
        is_tier_inferred: tier != stated_tier,
        is_guest,
        target: names::target(&name),
        process,
    }
}

/// The number and the name.
pub(in super::super) fn identifier_in(text: &str) -> Option<[&str; 2]> {
    IDENTIFIER.captures(text).map(|found| found.extract().1)
}

/// The true spelling of a group's name, which has `_` for each space and dot. Where no property
/// has it, the call tree's root does.
fn respelt(name: &str, dump: &Dump, graphs: &[GraphEntry]) -> Option<String> {
    let fits = |other: &&str| names::with_underscores(other) == name;
    if !name.contains('_') {
        return None;
    }
    let mut in_properties = graphs.iter().filter_map(|graph| guest_in(&graph.properties));
    in_properties.find(fits).map(str::to_owned).or_else(|| {
        let tree = graphs.iter().find(|graph| Graal.shows(dump, graph) == Shows::CallTree)?;
        let root = dump.graph(tree.index).ok()?.nodes().first()?.name().into_owned();
        fits(&root.as_str()).then_some(root)
    })
}
