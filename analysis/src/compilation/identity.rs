//! Reads a compilation's function, number, split and tier, wherever a GraalVM release puts them.

use std::sync::LazyLock;

use regex::Regex;
use seaglass_formats::{Group, Value};

use super::GraphRef;
use crate::pattern::{fixed_regex, without_run_specifics};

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

static SPLIT: LazyLock<Regex> = LazyLock::new(|| fixed_regex(r"[ _]?<split-([0-9a-f]+)>"));

#[derive(Debug, Clone, Default)]
pub(super) struct Identity {
    pub(super) function: String,
    pub(super) split: Option<String>,
    pub(super) id: Option<u64>,
    pub(super) tier: Option<u32>,
    pub(super) is_truffle: bool,
}

impl Identity {
    /// `graphs` are those under the outermost group `group`. There is at least one.
    pub(super) fn read(group: Option<&Group>, graphs: &[GraphRef]) -> Self {
        let path = graphs[0].dump().path();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let group_name = group.map_or_else(|| file_name.clone(), Group::name);
        let in_group = GROUP_NAME.captures(&group_name);
        let part = |name: &str| Some(in_group.as_ref()?.name(name)?.as_str());

        let stated = graphs.iter().rev().find_map(|graph| {
            IDENTIFIER.captures(graph.entry().properties.get_str("compilationIdentifier")?)
        });
        let stated = stated.map(|found| found.extract::<2>().1);
        let id_in_file_name = || Some(IDENTIFIER.captures(&file_name)?.extract::<2>().1[0]);
        let id = stated.map(|[id, _]| id).or(part("id")).or_else(id_in_file_name);
        let name = stated.map(|[_, name]| name).or(part("guest")).or(part("java"));
        let name = name.unwrap_or(&group_name);

        let is_truffle = part("guest").is_some();
        let tier_property = group.and_then(|group| group.properties.get("tier"));
        let tier = (part("tier").and_then(|digit| digit.parse().ok()))
            .or_else(|| tier_property.and_then(Value::as_i64)?.try_into().ok())
            .or_else(|| inferred_tier(graphs).filter(|_| is_truffle));
        Self {
            function: plain_function_name(name),
            split: split_in(name),
            id: id.and_then(|digits| digits.parse().ok()),
            tier,
            is_truffle,
        }
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        let split = split_in(name);
        let wanted = plain_function_name(name).to_lowercase();
        let own = self.function.to_lowercase();
        let lasting = without_run_specifics(&own);
        let bare = bare_name(&lasting);
        let unqualified = bare.rsplit(['.', '#']).next().unwrap_or(bare);
        [&own, bare, unqualified].contains(&&*wanted) && (split.is_none() || split == self.split)
    }
}

fn split_in(name: &str) -> Option<String> {
    SPLIT.captures(name).map(|found| found[1].to_owned())
}

/// `work` in a loop's `work~<osr>`, in Java's `work(int)` and in GraalPy's `<bytecode work>`.
fn bare_name(name: &str) -> &str {
    let name = match name.split_once("<osr") {
        Some((function, _)) => function.trim_end_matches(['~', ' ', '_']),
        None => name,
    };
    let in_python = ["<bytecode ", "<bytecode_"].iter().find_map(|start| name.strip_prefix(start));
    let name = in_python.and_then(|rest| rest.strip_suffix('>')).unwrap_or(name);
    name.split('(').next().unwrap_or(name).trim_end()
}

/// A call target's name without its split number, and without what SL and isolated compilation put
/// in front.
pub(crate) fn plain_function_name(name: &str) -> String {
    let name = name.trim_start_matches("Isolated: ");
    SPLIT.replace(name.strip_prefix("root ").unwrap_or(name), "").into_owned()
}

/// The first tier goes on to lowering with no final escape analysis.
fn inferred_tier(graphs: &[GraphRef]) -> Option<u32> {
    let flags =
        graphs.iter().rev().find_map(|graph| graph.entry().properties.get_str("StageFlags"))?;
    if flags.contains("FINAL_PARTIAL_ESCAPE") {
        Some(2)
    } else {
        flags.contains("HIGH_TIER_LOWERING").then_some(1)
    }
}
