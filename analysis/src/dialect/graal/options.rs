//! Which GraalVM made a dump, and how that one spells its options.
//!
//! A dump states no version. But 23.1 renamed the outermost group as it moved the compiler's
//! options from `engine.` to `compiler.`, and 24.0 renamed the packages as it moved `-Dgraal.` to
//! `-Djdk.graal.`. So a dump shows just what is needed to spell an option.

use seaglass_formats::{Dump, Graph, Group, Listener};

use super::Graal;
use crate::dialect::{CompilationWords, Making, OptionWords, Release, Setting, Shows};

pub(super) const COMPILER_GROUP: Release = (23, 1);
pub(super) const JDK_PREFIX: Release = (24, 0);

/// Who reads an option, which decides how it is given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reader {
    /// A tool, or the logger. Its options have their own group in their names.
    Polyglot,
    /// Truffle's engine.
    Engine,
    /// Truffle's compiler. Its options are experimental.
    Truffle,
    Graal,
    HotSpot,
}

/// The reader, the name, and the value. Without a value the option is only being named.
fn option(setting: Setting, making: &Making) -> (Reader, &'static str, Option<&'static str>) {
    let is_java = making.is_guest == Some(false);
    match setting {
        Setting::Positions if is_java => (Reader::Graal, "TrackNodeSourcePosition", Some("true")),
        Setting::Positions => (Reader::Truffle, "NodeSourcePositions", Some("true")),
        Setting::MainPhases => {
            (Reader::Graal, "Dump", Some(if is_java { ":1" } else { "Truffle:1" }))
        }
        Setting::EveryPhase => {
            (Reader::Graal, "Dump", Some(if is_java { ":2" } else { "Truffle:2" }))
        }
        Setting::Inlining => (Reader::Truffle, "Inlining", Some("true")),
        Setting::InliningRecursionDepth => (Reader::Truffle, "InliningRecursionDepth", None),
        Setting::InliningExpansionBudget => (Reader::Truffle, "InliningExpansionBudget", None),
        Setting::InliningBudget => (Reader::Truffle, "InliningInliningBudget", None),
        Setting::Schedule => (Reader::Graal, "PrintGraphWithSchedule", Some("true")),
        Setting::TraceCompilation if is_java => (Reader::Graal, "PrintCompilation", Some("true")),
        Setting::TraceCompilation => (Reader::Engine, "TraceCompilation", Some("true")),
        Setting::TraceDeoptimization => (Reader::HotSpot, "TraceDeoptimization", Some("true")),
    }
}

impl OptionWords for Graal {
    fn making(&self, graph: Option<&Graph>, place: Option<(&Dump, usize)>) -> Making {
        let groups = place.map(|(dump, index)| dump.groups_of(index)).unwrap_or_default();
        let mut making = groups.first().map(|group| told_by(group)).unwrap_or_default();
        let entry = place.and_then(|(dump, index)| dump.graphs().get(index));
        if let Some(properties) = entry.map(|it| &it.properties).or(graph.map(Graph::properties)) {
            let is_guest = self.is_guest(&groups, properties);
            let is_compiled = properties.get("compilationIdentifier").is_some();
            making.is_guest = (is_guest || is_compiled).then_some(is_guest);
            making.is_native =
                properties.get_str("graph").is_some_and(|it| it.contains("SubstrateMethod<"));
        }
        making.is_tree =
            place.zip(entry).is_some_and(|((dump, _), it)| self.shows(dump, it) != Shows::Ir);
        making.has_schedule = graph.is_some_and(|graph| !graph.blocks().is_empty());
        let class =
            graph.and_then(|graph| graph.nodes().first()).map_or("", |it| it.class().name());
        if class.starts_with("jdk.graal.compiler.") {
            (making.from, making.before) = (Some(JDK_PREFIX), None);
        } else if class.starts_with("org.graalvm.compiler.") {
            making.before.get_or_insert(JDK_PREFIX);
        }
        making
    }

    fn compiler_name(&self, making: &Making) -> String {
        match (making.from, making.before) {
            _ if making.is_ours => "Seaglass".to_owned(),
            (Some((major, minor)), Some(_)) => format!("GraalVM {major}.{minor}"),
            (Some((major, minor)), None) => format!("GraalVM {major}.{minor} or later"),
            (None, Some((major, minor))) => format!("GraalVM before {major}.{minor}"),
            (None, None) => "an unknown compiler".to_owned(),
        }
    }

    fn spell(&self, setting: Setting, making: &Making) -> Option<String> {
        let (reader, name, value) = option(setting, making);
        if making.is_ours {
            return (reader == Reader::Engine).then(|| format!("--engine.{name}"));
        }
        let assigned = value.map_or(name.to_owned(), |value| format!("{name}={value}"));
        let to_vm = if making.has_launcher == Some(true) { "--vm." } else { "-" };
        let to_truffle = |group: &str| {
            let is_experimental = reader == Reader::Truffle;
            let [flag, property] = match is_experimental {
                true => {
                    ["--experimental-options ", "-Dpolyglot.engine.AllowExperimentalOptions=true "]
                }
                false => ["", ""],
            };
            let for_launcher = format!("{flag}--{group}.{}", assigned.trim_end_matches("=true"));
            match making.has_launcher {
                Some(false) if value.is_some() => {
                    format!(
                        "{property}-Dpolyglot.{group}.{assigned} (for a launcher, {for_launcher})"
                    )
                }
                _ => for_launcher,
            }
        };
        Some(match reader {
            Reader::Polyglot => return None,
            Reader::Engine => to_truffle("engine"),
            Reader::Truffle => {
                by_release(making, COMPILER_GROUP, ["engine", "compiler"].map(to_truffle))
            }
            Reader::Graal => {
                let spellings = ["graal", "jdk.graal"].map(|it| format!("{to_vm}D{it}.{assigned}"));
                by_release(making, JDK_PREFIX, spellings)
            }
            Reader::HotSpot if making.is_native => format!("{to_vm}XX:+{name}"),
            Reader::HotSpot => format!("{to_vm}XX:+UnlockDiagnosticVMOptions {to_vm}XX:+{name}"),
        })
    }

    fn recipes(&self) -> &'static [(&'static str, &'static str)] {
        &[
            (
                "From a Truffle language's launcher (before GraalVM 24.0, leave out “jdk.”; before 23.1, \
                 write “engine.” for “compiler.”)",
                "--experimental-options --compiler.NodeSourcePositions --vm.Djdk.graal.Dump=Truffle:1 \
                 --vm.Djdk.graal.PrintGraph=File",
            ),
            (
                "From Java on GraalVM (before 24.0, leave out “jdk.”)",
                "java -Djdk.graal.Dump=:2 -Djdk.graal.TrackNodeSourcePosition=true \
                 -Djdk.graal.PrintGraph=File Main",
            ),
        ]
    }

    fn how_to_send(&self, port: u16) -> String {
        let port = match port {
            Listener::DEFAULT_PORT => String::new(),
            other => format!(" -Djdk.graal.PrintGraphPort={other}"),
        };
        format!(
            "dump with -Djdk.graal.PrintGraph=Network{port} (-Dgraal. before GraalVM 24.0). A stock \
             GraalVM from 24.2 on cannot send, and writes files instead: open its graal_dumps \
             folder, which is followed as it grows"
        )
    }

    fn was_on(&self, setting: Setting, making: &Making) -> Option<bool> {
        if making.is_ours {
            return (setting == Setting::Positions).then_some(true);
        }
        // GraalVM 23.0 writes one unasked, and the option then adds no frequency to it.
        if setting == Setting::Schedule && making.has_schedule {
            return Some(true);
        }
        let (_, name, wanted) = option(setting, making);
        // An option that is not among the arguments may have been set in code or in a file.
        let value = making.arguments.iter().rev().find_map(|argument| {
            let (key, value) = argument.split_once('=').unwrap_or((argument, "true"));
            let (group, own) = key.strip_prefix('-')?.rsplit_once('.')?;
            let is_known = ["engine", "compiler", "graal"].iter().any(|it| group.ends_with(it));
            (is_known && own == name).then_some(value)
        })?;
        // Two filters or levels of dumping may differ and still both do.
        if value == wanted? { Some(true) } else { (value == "false").then_some(false) }
    }
}

/// What an outermost group tells.
fn told_by(group: &Group) -> Making {
    let text = |key| group.properties.get_str(key);
    let name = group.name();
    let is_old = ["TruffleIR::", "TruffleAST::", "Truffle::"].iter().any(|it| name.starts_with(it));
    let (command, vm_arguments) = (text("sun.java.command"), text("jvmArguments"));
    let main_class = command.and_then(|command| command.split_whitespace().next());
    // A launcher that starts the VM itself leaves no command.
    let has_launcher = main_class.map(is_launcher).or(vm_arguments.map(|_| true));
    let arguments = [vm_arguments, command].into_iter().flatten().flat_map(str::split_whitespace);
    Making {
        is_ours: text("version.seaglass").is_some(),
        from: name.starts_with("TruffleIR.Tier").then_some(COMPILER_GROUP),
        before: is_old.then_some(COMPILER_GROUP),
        has_launcher: has_launcher.filter(|_| name.starts_with("Truffle")),
        arguments: arguments.map(str::to_owned).collect(),
        ..Making::default()
    }
}

fn is_launcher(main_class: &str) -> bool {
    let is_graalvm_s = ["com.oracle.", "org.graalvm.", "org.truffleruby."];
    is_graalvm_s.iter().any(|package| main_class.contains(package))
        && ["Launcher", "GraalPythonMain"].iter().any(|name| main_class.ends_with(name))
}

/// The spelling from before a release or the one since, or both if the dump does not tell.
fn by_release(making: &Making, release: Release, [old, new]: [String; 2]) -> String {
    let (major, minor) = release;
    if making.from.is_some_and(|from| from >= release) {
        new
    } else if making.before.is_some_and(|before| before <= release) {
        old
    } else {
        format!("{new} (before GraalVM {major}.{minor}, {old})")
    }
}
