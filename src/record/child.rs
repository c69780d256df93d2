//! Starts the command, with no shell, and stays with it until it ends.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use seaglass_analysis::recording::{Plan, names};

use super::folder::Folder;
use super::relay::{Deoptimisations, Notices, Relay};
use crate::platform::{self, HeldSignals};

const POLL: Duration = Duration::from_millis(4);
/// A signal may have been sent to the whole group. A second one could cut the child's orderly end
/// short, and its profile with it, so the child gets this long to end first.
const GRACE: Duration = Duration::from_secs(1);

/// `meanwhile` is called often while the command runs.
pub(super) fn run(
    program: &Path,
    words: &[OsString],
    plan: &Plan,
    folder: &Folder,
    meanwhile: impl FnMut(),
) -> io::Result<ExitStatus> {
    let (before, after) = words[1..].split_at(plan.position);
    let mut command = Command::new(program);
    command.args(before).args(&plan.arguments).args(after);
    for (name, added) in &plan.variables {
        // The user's own options come last, and so win.
        let mut value = OsString::from(added);
        value.extend(std::env::var_os(name).into_iter().flat_map(|own| [" ".into(), own]));
        command.env(name, value);
    }
    // A program must find its terminal, where one more line does no harm.
    let notice = plan.profile_notice.filter(|_| !io::stdout().is_terminal());
    if notice.is_some() {
        command.stdout(Stdio::piped());
    }
    if plan.deoptimisation_mark.is_some() {
        command.stderr(Stdio::piped());
    }

    let signals = HeldSignals::hold_for_child()?;
    let mut child = command.spawn()?;
    let output = child.stdout.take().zip(notice).map(|(pipe, notice)| {
        Relay::start(pipe, io::stdout(), Notices::new(notice, folder.plain_name()))
    });
    let errors = child.stderr.take().zip(plan.deoptimisation_mark).map(|(pipe, mark)| {
        let log = folder.path().join(names::VM_LOG).with_extension("log");
        Relay::start(pipe, io::stderr(), Deoptimisations::new(mark, log))
    });
    let status = wait(&mut child, &signals, meanwhile);
    signals.take();
    drop(signals);
    output.into_iter().chain(errors).for_each(Relay::finish);
    status
}

fn wait(
    child: &mut Child,
    signals: &HeldSignals,
    mut meanwhile: impl FnMut(),
) -> io::Result<ExitStatus> {
    let mut owed = None;
    loop {
        meanwhile();
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if let Some(signal) = signals.take().filter(|&signal| !platform::is_from_keyboard(signal)) {
            owed = Some((signal, owed.map_or_else(Instant::now, |(_, since)| since)));
        }
        if let Some((signal, _)) = owed.take_if(|(_, since)| since.elapsed() > GRACE) {
            platform::pass_on(signal, child);
        }
        std::thread::sleep(POLL);
    }
}
