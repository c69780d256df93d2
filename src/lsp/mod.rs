//! `seaglass lsp`: a language server that puts a project's latest run into its source files.
//!
//! `latest` finds and follows the run on a thread, `remarks` works out what there is to say of each
//! file, and `server` says it of those that are open and still as they ran.

mod document;
mod latest;
mod offers;
mod remarks;
mod server;
mod show;
#[cfg(feature = "runtime")]
mod syntax;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use lsp_server::Connection;
use lsp_types::InitializeParams;
use serde_json::json;

use self::document::path_of;
use self::latest::Project;
use self::server::Server;

/// The parsers recurse as deeply as a program nests.
const STACK_BYTES: usize = 256 << 20;

/// Serve an editor the latest run's problems, times and compilations, over standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "An editor starts this command. It follows the newest run in the editor's project:
a folder under graal_dumps, or one that `seaglass record --out` made.

Examples:
  seaglass lsp
  seaglass lsp runs/orders"
)]
pub(crate) struct Arguments {
    /// Follow this folder, bundle or these files instead
    #[arg(value_name = "RUN", value_hint = clap::ValueHint::AnyPath)]
    run: Vec<PathBuf>,
    /// Some editors add this. There is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(crate) fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let thread =
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| serve(arguments.run))?;
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn serve(chosen: Vec<PathBuf>) -> anyhow::Result<ExitCode> {
    let (connection, threads) = Connection::stdio();
    let (id, parameters) = match connection.initialize_start() {
        Err(error) if error.channel_is_disconnected() => {
            drop(connection);
            threads.join().context("cannot read a message of the Language Server Protocol")?;
            return Ok(ExitCode::FAILURE);
        }
        started => started?,
    };
    let parameters: InitializeParams =
        serde_json::from_value(parameters).context("in the request to initialize")?;
    let answer = json!({
        "capabilities": server::capabilities(&parameters.capabilities),
        "serverInfo": { "name": "seaglass", "version": env!("CARGO_PKG_VERSION") },
    });
    connection.initialize_finish(id, answer)?;

    let runs = latest::follow(Project { roots: roots_of(&parameters), chosen })?;
    let was_shut_down = Server::new(connection, parameters.capabilities).run(&runs)?;
    threads.join().context("cannot read a message of the Language Server Protocol")?;
    // The protocol asks for 1 if the editor leaves without a word.
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn roots_of(parameters: &InitializeParams) -> Vec<PathBuf> {
    #[expect(deprecated, reason = "some editors send nothing else")]
    let root = parameters.root_uri.iter().filter(|_| parameters.workspace_folders.is_none());
    let folders = parameters.workspace_folders.iter().flatten().map(|folder| &folder.uri);
    let roots: Vec<_> = folders.chain(root).filter_map(path_of).collect();
    if roots.is_empty() { Vec::from_iter(std::env::current_dir()) } else { roots }
}
