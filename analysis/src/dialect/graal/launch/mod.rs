//! How to make a command record itself.
//!
//! `java`, a language's launcher and `seaglass run` get arguments. Anything else is taken for a
//! script or a build tool, whose VMs get their options from the environment.

mod class_path;
mod flags;
mod home;
mod script;
mod vm_log;
mod words;

use std::ffi::OsString;
use std::path::Path;

use self::class_path::{ClassPath, Part};
use self::flags::{Flag, Given, Taker, flag, spell_all};
use self::home::{Home, Launcher, is_named};
use self::words::{with_argument_files, words_in};
use super::Graal;
use super::options::{COMPILER_GROUP, JDK_PREFIX, Reader};
use crate::dialect::{LaunchWords, Plan, Wishes, joined, names};

/// Every JVM reads this, and no native image does.
const JVM_VARIABLE: &str = "JAVA_TOOL_OPTIONS";
/// Without it, a JDK that has no such option as `TraceDeoptimization` does not start.
const IGNORE_UNKNOWN: &str = "IgnoreUnrecognizedVMOptions";

impl LaunchWords for Graal {
    fn plan(&self, program: &Path, arguments: &[OsString], wishes: &Wishes, folder: &str) -> Plan {
        let words: Vec<_> = arguments.iter().map(|it| it.to_string_lossy().into_owned()).collect();
        let planner = |words: &[String]| Planner {
            wishes,
            folder,
            given: Given::among(words),
            plan: Plan::default(),
        };
        let asks_for_jvm = words.iter().any(|word| word == "--jvm");
        let is_seaglass = is_named(program, "seaglass")
            || std::env::current_exe().ok() == program.canonicalize().ok();
        if is_seaglass && words.first().is_some_and(|word| word == "run") {
            planner(&words).own_runtime(1)
        } else if is_seaglass && planner(&words).given.has(Reader::Polyglot, "run") {
            planner(&words).own_runtime(0)
        } else if is_named(program, "java") || is_named(program, "javaw") {
            let in_variables = words_in(&[JVM_VARIABLE, "JDK_JAVA_OPTIONS"]);
            let words = with_argument_files(in_variables.into_iter().chain(words));
            planner(&words).java(Home::around(program), ClassPath::of(&words))
        } else if let Some(launcher) = Launcher::at(program, asks_for_jvm) {
            planner(&[words, script::words_in_variables()].concat()).launcher(&launcher)
        } else {
            planner(&[words, script::words_in_variables()].concat()).script()
        }
    }

    fn messages(&self, log: &mut dyn Iterator<Item = String>) -> Vec<String> {
        vm_log::messages(log)
    }
}

struct Planner<'a> {
    wishes: &'a Wishes,
    folder: &'a str,
    given: Given,
    plan: Plan,
}

impl Planner<'_> {
    fn java(mut self, home: Option<Home>, mut classes: ClassPath) -> Plan {
        let version = home.as_ref().and_then(|home| home.version.as_ref());
        let in_jar = [(Part::COMPILER, JDK_PREFIX), (Part::OLD_COMPILER, COMPILER_GROUP)]
            .into_iter()
            .find_map(|(part, release)| classes.has(part).then_some(release));
        if in_jar.is_none() && home.as_ref().is_some_and(|home| !home.has_compiler()) {
            self.plan.subject = "java of a JDK that is no GraalVM".to_owned();
            return self.refused("this JDK has no Graal compiler. Use a GraalVM's java");
        }
        let has_own_truffle = home.as_ref().is_some_and(Home::has_truffle);
        let has_truffle_jar = classes.has(Part::TRUFFLE);
        let is_guest =
            self.wishes.is_guest.unwrap_or_else(|| has_truffle_jar || !classes.is_plain_java());
        let vm = match (version, in_jar) {
            (Some(version), _) => format!("GraalVM {version}"),
            (None, Some(_)) => "a JDK with Graal's jars".to_owned(),
            (None, None) => "a JDK of unknown version".to_owned(),
        };
        let code = if is_guest { "a guest language" } else { "plain Java" };
        self.plan.subject = format!("{code} on {vm}");
        if is_guest && has_truffle_jar && !has_own_truffle && !classes.has(Part::RUNTIME) {
            return self
                .refused("Truffle only interprets without org.graalvm.truffle:truffle-runtime");
        }

        let has_sampler =
            classes.has(Part::SAMPLER) || home.as_ref().is_some_and(Home::has_sampler);
        let mut flags =
            Vec::from_iter(home.is_none().then(|| flag(Reader::HotSpot, IGNORE_UNKNOWN, true)));
        flags.extend(flags::vm_log(self.folder));
        flags.extend(self.records(is_guest, self.folder));
        if is_guest {
            let why_not = "the sampler, org.graalvm.tools:profiler-tool, is not on the class path. \
                           If the program loads it in another way, add --sampler";
            flags.extend(self.sampler(has_sampler, why_not, self.folder));
            self.plan.if_nothing.push("If the program is plain Java, add --java".to_owned());
        } else {
            self.plan.if_nothing.push("If it runs a guest language, add --guest".to_owned());
            if version.is_none() && !self.given.has(Reader::HotSpot, "UseJVMCICompiler") {
                let advice = "This JDK needs -XX:+UseJVMCICompiler to compile Java with Graal";
                self.plan.if_nothing.push(advice.to_owned());
            }
        }
        let release = in_jar.or(home.as_ref().and_then(Home::release));
        self.plan.arguments = spell_all(&self.not_given(flags), Taker::Java, release);
        self.plan
    }

    fn launcher(mut self, launcher: &Launcher) -> Plan {
        let home = launcher.home.as_ref();
        let version = home.and_then(|home| home.version.as_deref()).unwrap_or("of unknown version");
        let mut flags = self.records(true, self.folder);
        let why_not = "this GraalVM has no sampler installed";
        flags.extend(self.sampler(launcher.has_sampler(), why_not, self.folder));
        let mode = match launcher.is_native {
            Some(false) => {
                flags.extend(flags::vm_log(self.folder));
                ", on the JVM"
            }
            Some(true) => {
                flags.push(flag(Reader::HotSpot, "TraceDeoptimization", true));
                self.plan.deoptimisation_mark = Some("[Deoptimization ");
                ", native"
            }
            None => {
                // A native image would refuse these, so they go where only a JVM looks.
                let mut log = vec![flag(Reader::HotSpot, IGNORE_UNKNOWN, true)];
                log.extend(self.not_given(flags::vm_log(self.folder)));
                self.plan
                    .variables
                    .push((JVM_VARIABLE, joined(&spell_all(&log, Taker::Java, None))));
                flags.push(flag(Reader::HotSpot, "TraceDeoptimization", true));
                self.plan.deoptimisation_mark = Some("[Deoptimization ");
                ""
            }
        };
        self.plan.subject = format!("a launcher of GraalVM {version}{mode}");
        let release = home.and_then(Home::release);
        self.plan.arguments = spell_all(&self.not_given(flags), Taker::Launcher, release);
        self.plan
    }

    /// Its options go after `position` of its words: `run` is one, and `--run PROGRAM` needs none.
    fn own_runtime(mut self, position: usize) -> Plan {
        let Self { wishes, folder, .. } = self;
        let mut flags = vec![
            flag(Reader::Engine, "TraceCompilation", true),
            flag(Reader::Engine, "TraceCompilationDetails", true),
            flag(Reader::Polyglot, "log.file", format!("{folder}/{}", names::TRACE)),
        ];
        self.note_if_given(Reader::Polyglot, "log.file", "trace");
        if wishes.level != Some(0) && !self.note_if_given(Reader::Polyglot, "dump-path", "dumps") {
            self.plan.has_dumps = true;
            flags.push(flag(Reader::Polyglot, "dump-path", folder));
            flags.extend(wishes.functions.iter().map(|it| flag(Reader::Polyglot, "dump-only", it)));
        }
        flags.extend(self.sampler(true, "", folder));
        let flags = self.not_given(flags);
        let arguments = flags.iter().flat_map(|flag| flag.spell(Taker::Launcher, None)).collect();
        let subject = "Seaglass's own runtime".to_owned();
        Plan { subject, position, arguments, profile_notice: None, ..self.plan }
    }

    /// The dumps and the trace.
    fn records(&mut self, is_guest: bool, folder: &str) -> Vec<Flag> {
        let mut flags = Vec::new();
        if self.wishes.level != Some(0) {
            self.plan.has_dumps = !self.note_if_given(Reader::Graal, "DumpPath", "dumps");
            flags.extend(flags::dumps(self.wishes, is_guest, folder));
        }
        self.note_if_given(Reader::HotSpot, "LogFile", "log of deoptimisations");
        if is_guest {
            self.note_if_given(Reader::Polyglot, "log.file", "trace");
            flags.extend(flags::trace(folder));
        } else {
            flags.push(flag(Reader::Graal, "PrintCompilation", true));
            self.plan.missing.push("no profile: the sampler only sees guest languages".to_owned());
        }
        flags
    }

    fn sampler(&mut self, is_installed: bool, why_not: &str, folder: &str) -> Vec<Flag> {
        if self.wishes.sampler == Some(false) || self.has_own_sampler() {
            return Vec::new();
        }
        if !self.wishes.sampler.unwrap_or(is_installed) {
            self.plan.missing.push(format!("no profile: {why_not}"));
            return Vec::new();
        }
        self.expect_profile();
        flags::sampler(format!("{folder}/{}.json", names::PROFILE))
    }

    fn expect_profile(&mut self) {
        (self.plan.has_profile, self.plan.profile_notice) = (true, Some("Printing output to "));
    }

    fn has_own_sampler(&mut self) -> bool {
        let options = ["cpusampler", "cpusampler.Output", "cpusampler.OutputFile"];
        options.iter().any(|name| self.note_if_given(Reader::Polyglot, name, "profile"))
    }

    /// Whether the user's own option sends this record elsewhere.
    fn note_if_given(&mut self, reader: Reader, name: &str, record: &str) -> bool {
        let is_given = self.given.has(reader, name);
        let note = format!("no {record} in the folder: the command's own {name} option was kept");
        if is_given && !self.plan.missing.contains(&note) {
            self.plan.missing.push(note);
        }
        is_given
    }

    fn not_given(&self, mut flags: Vec<Flag>) -> Vec<Flag> {
        flags.retain(|flag| !self.given.settles(flag));
        flags
    }

    /// The command runs as it is, since Truffle stops at options that its runtime lacks.
    fn refused(mut self, why: &str) -> Plan {
        self.plan.missing.push(format!("nothing can be recorded: {why}"));
        self.plan
    }
}
