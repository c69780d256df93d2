//! The options of a recording, and how each kind of command takes them.

use super::super::options::{COMPILER_GROUP, JDK_PREFIX, Reader};
use crate::dialect::{Release, Wishes, names};

/// Leaves the JDK's and the compiler's own methods out of a Java program's dumps.
const NOT_THE_JDK: &str = "~java.*.*,~javax.*.*,~jdk.*.*,~sun.*.*,~com.sun.*.*,~org.graalvm.*.*";

/// An option, not yet spelt.
#[derive(Clone)]
pub(super) struct Flag {
    pub(super) reader: Reader,
    name: &'static str,
    value: String,
}

/// What an option is given to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Taker {
    Java,
    Launcher,
}

pub(super) fn flag(reader: Reader, name: &'static str, value: impl ToString) -> Flag {
    Flag { reader, name, value: value.to_string() }
}

pub(super) fn dumps(wishes: &Wishes, is_guest: bool, folder: &str) -> Vec<Flag> {
    let scope = if is_guest { "Truffle" } else { "" };
    let mut flags = vec![
        flag(Reader::Graal, "Dump", format!("{scope}:{}", wishes.level.unwrap_or(1))),
        flag(Reader::Graal, "PrintGraph", "File"),
        flag(Reader::Graal, "DumpPath", folder),
        match is_guest {
            true => flag(Reader::Truffle, "NodeSourcePositions", true),
            false => flag(Reader::Graal, "TrackNodeSourcePosition", true),
        },
    ];
    let patterns: Vec<_> = wishes.functions.iter().map(|it| pattern(it, is_guest)).collect();
    if !patterns.is_empty() {
        flags.push(flag(Reader::Graal, "MethodFilter", patterns.join(",")));
    } else if !is_guest {
        flags.push(flag(Reader::Graal, "MethodFilter", NOT_THE_JDK));
    }
    flags.extend(wishes.machine_code.then(|| flag(Reader::Graal, "PrintBackendCFG", true)));
    flags
}

/// To the filter, a guest function is a method whose name has `_` for each dot and space. Whatever
/// else might mean something to it, or to a list of options, matches any character.
fn pattern(name: &str, is_guest: bool) -> String {
    let plain = |c: char| match c {
        '.' if !is_guest => c,
        _ if c.is_ascii_alphanumeric() || "_*".contains(c) => c,
        _ => '?',
    };
    format!("*{}*", name.chars().map(plain).collect::<String>())
}

pub(super) fn trace(folder: &str) -> Vec<Flag> {
    vec![
        flag(Reader::Engine, "TraceCompilation", true),
        flag(Reader::Engine, "TraceCompilationDetails", true),
        flag(Reader::Polyglot, "log.file", format!("{folder}/{}", names::TRACE)),
    ]
}

/// HotSpot would print on the program's standard output, and Graal prints through HotSpot.
pub(super) fn vm_log(folder: &str) -> Vec<Flag> {
    vec![
        flag(Reader::HotSpot, "UnlockDiagnosticVMOptions", true),
        flag(Reader::HotSpot, "TraceDeoptimization", true),
        flag(Reader::HotSpot, "LogVMOutput", true),
        flag(Reader::HotSpot, "LogFile", format!("{folder}/{}-%p.log", names::VM_LOG)),
        flag(Reader::HotSpot, "DisplayVMOutput", false),
    ]
}

pub(super) fn sampler(file: String) -> Vec<Flag> {
    vec![
        flag(Reader::Polyglot, "cpusampler", true),
        flag(Reader::Polyglot, "cpusampler.Output", "json"),
        flag(Reader::Polyglot, "cpusampler.OutputFile", file),
    ]
}

impl Flag {
    /// Whether it says where something goes, or would do harm without one that does.
    pub(super) fn goes_with_a_path(&self) -> bool {
        ["DumpPath", "log.file", "LogVMOutput", "LogFile", "DisplayVMOutput"].contains(&self.name)
            || self.name.starts_with("cpusampler")
    }

    /// Where the release is not known, that may take two words. Every release takes both.
    pub(super) fn spell(&self, taker: Taker, release: Option<Release>) -> Vec<String> {
        let Self { name, value, .. } = self;
        let to_vm = if taker == Taker::Launcher { "--vm." } else { "-" };
        let to_polyglot = |group: &str| match taker {
            Taker::Launcher if value == "true" => vec![format!("--{group}{name}")],
            Taker::Launcher => vec![format!("--{group}{name}={value}")],
            Taker::Java => vec![format!("-Dpolyglot.{group}{name}={value}")],
        };
        match self.reader {
            Reader::Polyglot => to_polyglot(""),
            Reader::Truffle if release >= Some(COMPILER_GROUP) => to_polyglot("compiler."),
            Reader::Truffle | Reader::Engine => to_polyglot("engine."),
            Reader::Graal => {
                let prefixes = match release {
                    Some(release) if release >= JDK_PREFIX => &["jdk.graal"][..],
                    Some(_) => &["graal"],
                    None => &["graal", "jdk.graal"],
                };
                prefixes.iter().map(|it| format!("{to_vm}D{it}.{name}={value}")).collect()
            }
            Reader::HotSpot => vec![match value.as_str() {
                "true" => format!("{to_vm}XX:+{name}"),
                "false" => format!("{to_vm}XX:-{name}"),
                _ => format!("{to_vm}XX:{name}={value}"),
            }],
        }
    }
}

/// All the options, in order, after the one that allows experimental ones if there are any.
pub(super) fn spell_all(flags: &[Flag], taker: Taker, release: Option<Release>) -> Vec<String> {
    let is_experimental = |flag: &Flag| matches!(flag.reader, Reader::Truffle | Reader::Engine);
    let allowing = flags.iter().any(is_experimental).then(|| match taker {
        Taker::Launcher => "--experimental-options".to_owned(),
        Taker::Java => "-Dpolyglot.engine.AllowExperimentalOptions=true".to_owned(),
    });
    allowing.into_iter().chain(flags.iter().flat_map(|flag| flag.spell(taker, release))).collect()
}

/// The options that the user has set, in whatever spelling.
pub(super) struct Given(Vec<(Reader, String)>);

impl Given {
    pub(super) fn among(words: &[String]) -> Self {
        const PREFIXES: [(&str, Reader); 9] = [
            ("Djdk.graal.", Reader::Graal),
            ("Dgraal.", Reader::Graal),
            ("XX:", Reader::HotSpot),
            ("Dpolyglot.engine.", Reader::Engine),
            ("Dpolyglot.compiler.", Reader::Engine),
            ("Dpolyglot.", Reader::Polyglot),
            ("-engine.", Reader::Engine),
            ("-compiler.", Reader::Engine),
            ("-", Reader::Polyglot),
        ];
        let option = |word: &String| {
            let word = word.strip_prefix("--vm.").or(word.strip_prefix('-'))?;
            let word = word.split('=').next()?;
            PREFIXES.iter().find_map(|&(prefix, reader)| {
                Some((reader, word.strip_prefix(prefix)?.trim_start_matches(['+', '-']).to_owned()))
            })
        };
        Self(words.iter().filter_map(option).collect())
    }

    pub(super) fn has(&self, reader: Reader, name: &str) -> bool {
        let reader = if reader == Reader::Truffle { Reader::Engine } else { reader };
        self.0.iter().any(|given| given.0 == reader && given.1 == name)
    }

    /// An unlocking only holds for the options after it, so the user's does not help ours.
    pub(super) fn settles(&self, flag: &Flag) -> bool {
        !flag.name.starts_with("Unlock") && self.has(flag.reader, flag.name)
    }
}
