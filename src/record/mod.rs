//! `seaglass record`: runs a command so that it leaves all that a report reads in one folder.

mod child;
mod contents;
mod files;
mod folder;
mod relay;
mod summary;
mod vms;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::Context;
use seaglass_analysis::recording::{self, Wishes};

use self::contents::Contents;
use self::folder::Folder;
use self::summary::Summary;
use self::vms::Vms;
use crate::platform;
use crate::terminal::{report_failure, warn};

/// As a shell exits for a command that it cannot start, and one that it cannot find.
const CANNOT_START: u8 = 126;
const NOT_FOUND: u8 = 127;

/// Run a GraalVM command, and keep its dumps, traces, profile and sources in one folder
#[derive(clap::Args)]
#[command(after_help = "Examples:
  seaglass record --view -- graalpy orders.py
  seaglass record --out before -- java -jar app.jar
  seaglass record --function total_tax --level 2 -- ./benchmark.sh
  seaglass record -- seaglass run samples/sieve.sl")]
pub(crate) struct Arguments {
    /// A new or empty folder for the run [default: graal_dumps/<timestamp>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Open the run in the window when the command has ended
    #[cfg(feature = "gui")]
    #[arg(long)]
    view: bool,
    /// Dump only functions whose name contains this; may be repeated. The rest are still compiled and traced
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    function: Vec<String>,
    /// 0 for no dumps, 1 for the main phases, 2 for every phase, up to 5 for steps within them
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=5))]
    level: u8,
    /// Dump machine code too, as a .cfg file beside each dump
    #[arg(long)]
    machine_code: bool,
    /// Record the compilations of Java methods. By default the class path decides
    #[arg(long, conflicts_with = "guest")]
    java: bool,
    /// Record the compilations of a guest language's functions
    #[arg(long)]
    guest: bool,
    /// Take a profile even if the sampler is not seen to be installed. Without one the program will not start
    #[arg(long, conflicts_with = "no_sampler")]
    sampler: bool,
    /// Take no profile
    #[arg(long)]
    no_sampler: bool,
    /// java, a language's launcher, a script or build tool that starts one, or seaglass run
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

impl Arguments {
    fn wishes(&self) -> Wishes {
        let either = |yes: bool, no: bool| (yes || no).then_some(yes);
        let mut wishes = Wishes::default();
        wishes.functions.clone_from(&self.function);
        (wishes.level, wishes.machine_code) = (Some(self.level), self.machine_code);
        wishes.is_guest = either(self.guest, self.java);
        wishes.sampler = either(self.sampler, self.no_sampler);
        wishes
    }
}

pub(crate) fn execute(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let command = &arguments.command;
    anyhow::ensure!(
        arguments.level > 0 || !arguments.machine_code,
        "--machine-code needs dumps, and --level 0 has none"
    );
    let program = match find(Path::new(&command[0])) {
        Ok(program) => program,
        Err((status, error)) => return Ok(refuse(status, &error)),
    };
    let folder = Folder::create(arguments.out.as_deref())?;
    let plan = recording::plan(&program, &command[1..], &arguments.wishes(), folder.plain_name());
    let mut vms =
        Vms::prepare(&folder, plan.each_vm.as_ref()).with_context(|| folder.cannot_write())?;
    let mut summary = Summary::new(&folder, command, &plan);
    summary.announce().with_context(|| folder.cannot_write())?;

    let started = SystemTime::now();
    let status = match child::run(&program, command, &plan, &folder, || vms.keep_apart()) {
        Ok(status) => status,
        Err(error) => {
            folder.discard();
            let error =
                anyhow::Error::new(error).context(format!("cannot start {}", program.display()));
            return Ok(refuse(CANNOT_START, &error));
        }
    };

    // From here on the command's status is the answer, whatever else goes wrong.
    let runs = vms.finish(&mut summary.missing);
    let contents: Vec<_> =
        runs.into_iter().map(|run| Contents::complete(run, command, started)).collect();
    if let Err(error) = summary.conclude(status, &contents) {
        warn(format_args!("{}: {error}", folder.cannot_write()));
    }
    let recorded: Vec<_> =
        contents.iter().filter(|it| !it.is_empty()).map(|it| it.folder.as_path()).collect();
    if !recorded.is_empty() && !viewed(arguments, folder.path()) {
        summary::lead_on(&recorded);
    }
    drop(folder);
    Ok(platform::exit_as(status))
}

/// The file that a command's first word stands for. `seaglass` need not be on the `PATH`.
fn find(name: &Path) -> Result<PathBuf, (u8, anyhow::Error)> {
    let itself = || std::env::current_exe().ok().filter(|_| name == Path::new("seaglass"));
    itself().or_else(|| which::which(name).ok()).ok_or_else(|| {
        match name.components().count() > 1 && name.exists() {
            true => (CANNOT_START, anyhow::anyhow!("{} is not executable", name.display())),
            false => (NOT_FOUND, anyhow::anyhow!("there is no command {}", name.display())),
        }
    })
}

fn refuse(status: u8, error: &anyhow::Error) -> ExitCode {
    report_failure(error);
    ExitCode::from(status)
}

/// Opens the window if that was asked for, and says whether it was seen.
fn viewed(arguments: &Arguments, folder: &Path) -> bool {
    cfg_select! {
        feature = "gui" => {
            arguments.view
                && crate::view::open_folder(folder).inspect_err(|error| warn(format_args!("{error:#}"))).is_ok()
        }
        _ => {
            _ = (arguments, folder);
            false
        }
    }
}
