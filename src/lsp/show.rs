//! "Show in Seaglass": opens the window in a process of its own.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Weak};

use crossbeam_channel::Sender;
use lsp_server::{Message, Notification};
use lsp_types::notification::{Notification as _, ShowMessage};
use lsp_types::{MessageType, ShowMessageParams};

/// Returns at once. If the window cannot open, the editor is told why.
///
/// The window may outlive the server, which ends only once no thread can write to the editor.
pub(super) fn open_window(
    run: &[PathBuf],
    address: Option<&str>,
    editor: &Arc<Sender<Message>>,
) -> Result<(), String> {
    if cfg!(not(feature = "gui")) {
        return Err("this Seaglass was built without its window".to_owned());
    }
    let started = std::env::current_exe().and_then(|seaglass| {
        let mut command = Command::new(seaglass);
        command.args(["view", "--"]).args(run).args(address);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()
    });
    let (window, editor) = (
        started.map_err(|error| format!("cannot start the window: {error}"))?,
        Arc::downgrade(editor),
    );
    std::thread::spawn(move || {
        let failure = window
            .wait_with_output()
            .ok()
            .filter(|it| it.status.code().is_some_and(|code| code != 0));
        if let Some((failure, editor)) = failure.zip(Weak::upgrade(&editor)) {
            let why = String::from_utf8_lossy(&failure.stderr);
            let message = format!("Seaglass: {}", why.trim().trim_start_matches("error: "));
            let parameters = ShowMessageParams { typ: MessageType::ERROR, message };
            _ = editor.send(Notification::new(ShowMessage::METHOD.to_owned(), parameters).into());
        }
    });
    Ok(())
}
