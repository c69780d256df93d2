//! Questions about a command that is yet to run: what it starts, and how to make that keep records.

use std::ffi::OsString;
use std::path::Path;

/// What a user asks of a recording. By default, all that a report reads.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Wishes {
    /// Dump only the functions whose names contain one of these.
    pub functions: Vec<String>,
    /// How many phases to dump, from 0 for no dumps. By default 1, the main ones.
    pub level: Option<u8>,
    /// Whether to dump machine code too.
    pub machine_code: bool,
    /// Whether the program is in a guest language, rather than in Java. By default the command tells.
    pub is_guest: Option<bool>,
    /// Whether to take a profile. By default, only where the sampler is known to be installed.
    pub sampler: Option<bool>,
}

/// What to add to a command so that it records itself in a folder.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Plan {
    /// What the command was taken for, in words.
    pub subject: String,
    /// How many of the command's own arguments come before `arguments`.
    pub position: usize,
    /// The arguments to add.
    pub arguments: Vec<String>,
    /// Environment variables, each with what to put in front of its value.
    pub variables: Vec<(&'static str, String)>,
    /// Set if the command may start several VMs.
    pub each_vm: Option<EachVm>,
    /// A profile's writer prints this on the program's standard output, and then a path in the folder.
    pub profile_notice: Option<&'static str>,
    /// Set if the VM can only log its deoptimisations on standard error: what opens each entry.
    pub deoptimisation_mark: Option<&'static str>,
    /// Whether the folder should get dumps, if anything is compiled.
    pub has_dumps: bool,
    /// Whether the folder should get a profile.
    pub has_profile: bool,
    /// Why that profile may not come, if there is a likelier cause than the program's being killed.
    pub if_no_profile: Option<&'static str>,
    /// What cannot be recorded, and why.
    pub missing: Vec<String>,
    /// What to tell a user whose run has recorded nothing.
    pub if_nothing: Vec<String>,
}

/// A file of options that every VM reads as it starts. Changing it between two starts gives each
/// VM a folder of its own.
#[derive(Debug, Clone)]
pub struct EachVm {
    pub(crate) options: Vec<String>,
}

/// The names that a plan gives to a run's files.
pub mod names {
    /// Says what was recorded, and how.
    pub const SUMMARY: &str = "run.json";
    /// The engine's log.
    pub const TRACE: &str = "trace.log";
    /// Starts the name of a VM's own log, which the VM makes as it starts.
    pub const VM_LOG: &str = "deopt";
    /// Starts the name of a profile.
    pub const PROFILE: &str = "cpusampler";
    /// Comes before the number of the process, in a name that has one.
    pub const PROCESS: &str = "-pid";
    /// The file of an [`EachVm`](super::EachVm).
    pub const VM_OPTIONS: &str = ".vm-options";
}

impl EachVm {
    /// Stands for the VM's folder in the options.
    pub(crate) const FOLDER: &str = "<folder>";

    /// What the file holds for a VM that is to write in `folder`.
    pub fn text(&self, folder: &str) -> String {
        joined(&self.options.iter().map(|it| it.replace(Self::FOLDER, folder)).collect::<Vec<_>>())
    }
}

/// A list of options, as a variable or a file holds it.
pub(crate) fn joined(options: &[String]) -> String {
    let quoted = |it: &String| if it.contains(' ') { format!("\"{it}\"") } else { it.clone() };
    options.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

pub(crate) trait LaunchWords {
    /// `program` is the file that will run. `folder` is absolute, and has no quotes in it.
    fn plan(&self, program: &Path, arguments: &[OsString], wishes: &Wishes, folder: &str) -> Plan;

    /// What a VM would have printed, from the lines of the log that a plan sent it to.
    fn messages(&self, log: &mut dyn Iterator<Item = String>) -> Vec<String>;
}
