//! All about starting an editor that depends on the operating system.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

#[cfg(not(windows))]
const USUAL_TERMINALS: [&str; 4] = ["x-terminal-emulator", "konsole", "alacritty", "xterm"];

/// Has Terminal run its arguments as a command, each quoted by AppleScript itself.
#[cfg(not(windows))]
const RUN_IN_TERMINAL_APP: &str = r#"on run arguments
    set commandLine to "exec"
    repeat with argument in arguments
        set commandLine to commandLine & " " & quoted form of (argument as text)
    end repeat
    tell application "Terminal"
        do script commandLine
        activate
    end tell
end run"#;

/// The words of a command, unless a quote is not closed.
pub(super) fn split_command(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_windows_command(command) } else { shlex::split(command) }
}

/// There a backslash is part of a path and an apostrophe of a name, so only `"` groups words.
fn split_windows_command(command: &str) -> Option<Vec<String>> {
    let escaped = command.split('"').enumerate().map(|(index, part)| {
        let part = part.replace('\\', r"\\");
        if index % 2 == 0 { part.replace('\'', r"\'") } else { part }
    });
    shlex::split(&escaped.collect::<Vec<_>>().join("\""))
}

pub(super) fn first_installed<'name>(programs: &[&'name str]) -> Option<&'name str> {
    programs.iter().copied().find(|program| which::which(program).is_ok())
}

/// The command that runs a program in a window of the terminal that `TERMINAL` names, or of a usual one.
pub(super) fn in_new_terminal(program: PathBuf, arguments: Vec<OsString>) -> Option<Command> {
    let chosen = env::var_os("TERMINAL").filter(|terminal| !terminal.is_empty());
    let (launcher, options): (OsString, &[&str]) = match chosen {
        Some(terminal) => (terminal, &["-e"]),
        #[cfg(windows)]
        None => {
            const CREATE_NEW_CONSOLE: u32 = 0x10;
            let mut command = Command::new(program);
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_CONSOLE);
            command.args(arguments);
            return Some(command);
        }
        #[cfg(not(windows))]
        None if cfg!(target_os = "macos") => ("osascript".into(), &["-e", RUN_IN_TERMINAL_APP]),
        #[cfg(not(windows))]
        None => (first_installed(&USUAL_TERMINALS)?.into(), &["-e"]),
    };
    let mut command = Command::new(launcher);
    command.args(options).arg(program).args(arguments).stdin(Stdio::null()).stdout(Stdio::null());
    Some(command)
}

#[cfg(test)]
mod tests {
    use super::split_windows_command;

    #[test]
    fn a_command_for_windows_keeps_its_backslashes_and_apostrophes() {
        let words = split_windows_command(r#""C:\O'Neil's Tools\code.exe" --data \\host\it's\ -r"#);
        assert_eq!(
            words.unwrap(),
            [r"C:\O'Neil's Tools\code.exe", "--data", r"\\host\it's\", "-r"]
        );
        assert_eq!(split_windows_command(r#""C:\Tools"#), None);
    }
}
