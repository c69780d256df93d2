//! A script or a build tool. Which VMs it will start is not known, so each option is one that any
//! release takes, and goes in a variable that only the right kind of VM reads.

use std::path::PathBuf;

use super::flags::{self, Flag, Taker, flag, spell_all};
use super::home::{Home, Launcher};
use super::{IGNORE_UNKNOWN, JVM_VARIABLE, Planner, Reader, joined, words_in};
use crate::dialect::{EachVm, Plan, names};

const PYTHON_VARIABLE: &str = "GRAAL_PYTHON_ARGS";
/// The launchers that take options from a variable of their own.
const LAUNCHERS: [(&str, &str); 2] =
    [("graalpy", PYTHON_VARIABLE), ("truffleruby", "TRUFFLERUBYOPT")];

pub(super) fn words_in_variables() -> Vec<String> {
    words_in(&[JVM_VARIABLE, LAUNCHERS[0].1, LAUNCHERS[1].1])
}

impl Planner<'_> {
    pub(super) fn script(mut self) -> Plan {
        let is_guest = self.wishes.is_guest.unwrap_or(true);
        self.plan.subject = "a script or a build tool, which may start any GraalVM".to_owned();
        let mut flags = vec![flag(Reader::HotSpot, IGNORE_UNKNOWN, true)];
        flags.extend(flags::vm_log(EachVm::FOLDER));
        flags.extend(self.records(is_guest, EachVm::FOLDER));
        if is_guest {
            let may_sample = self.wishes.sampler != Some(false) && !self.has_own_sampler();
            let has_sampler = usual_jdk().is_some_and(|home| home.has_sampler());
            let samples_any = may_sample && self.wishes.sampler.unwrap_or(has_sampler);
            if samples_any {
                flags.extend(self.sampler(true, "", EachVm::FOLDER));
            }
            self.reach_launchers(may_sample, samples_any);
            self.plan.if_nothing.push("If the program is plain Java, add --java".to_owned());
        }
        self.plan.if_nothing.extend([
            "If it starts a native launcher, or hands its work to a daemon, record the launcher \
             itself, or run without the daemon"
                .to_owned(),
            "If it stopped at an option that it could not find, its JDK has no Graal compiler, or \
             needs --no-sampler"
                .to_owned(),
        ]);

        let (placed, mut common): (Vec<Flag>, Vec<Flag>) =
            self.not_given(flags).into_iter().partition(Flag::goes_with_a_path);
        let file = format!("{}/{}", self.folder, names::VM_OPTIONS);
        let placed = spell_all(&placed, Taker::Java, None);
        // A VM takes only one such file from a variable.
        if self.given.has(Reader::HotSpot, "VMOptionsFile") {
            let options = [spell_all(&common, Taker::Java, None), placed].concat();
            self.plan.variables.insert(0, (JVM_VARIABLE, EachVm { options }.text(self.folder)));
            return self.plan;
        }
        common.push(flag(Reader::HotSpot, "VMOptionsFile", file));
        self.plan
            .variables
            .insert(0, (JVM_VARIABLE, joined(&spell_all(&common, Taker::Java, None))));
        Plan { each_vm: Some(EachVm { options: placed }), ..self.plan }
    }

    /// A native launcher on the `PATH` gets all its options from its own variable. GraalPy always
    /// has the sampler, and puts its process's number for `$$`, so it is sampled on any JVM too.
    fn reach_launchers(&mut self, may_sample: bool, samples_any_jvm: bool) {
        for (name, variable) in LAUNCHERS {
            let launcher = which::which(name).ok().and_then(|path| Launcher::at(&path, false));
            let native = launcher.filter(|launcher| launcher.is_native != Some(false));
            let is_python = variable == PYTHON_VARIABLE;
            let mut flags = Vec::new();
            if native.is_some() {
                flags.extend(self.records(true, self.folder));
            }
            if may_sample && (native.is_some() || is_python && !samples_any_jvm) {
                let process =
                    if is_python { format!("{}$$", names::PROCESS) } else { String::new() };
                flags.extend(flags::sampler(format!(
                    "{}/{}{process}.json",
                    self.folder,
                    names::PROFILE
                )));
                self.expect_profile();
            }
            let release = native.and_then(|launcher| launcher.home?.release());
            let options = spell_all(&self.not_given(flags), Taker::Launcher, release);
            self.plan.variables.extend((!options.is_empty()).then(|| (variable, joined(&options))));
        }
        self.plan.if_no_profile = (may_sample && !samples_any_jvm).then_some(
            "the sampler is only turned on where it is known to be installed. If the program has \
             org.graalvm.tools:profiler-tool on its class path, add --sampler",
        );
    }
}

/// The JDK that build tools use.
fn usual_jdk() -> Option<Home> {
    match std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        Some(home) => Home::at(&PathBuf::from(home)),
        None => Home::around(&which::which("java").ok()?),
    }
}
