//! `--inspect` and `--dap`: serves a debugging client while the program runs.

use std::io::{self, Write};

use anyhow::Context;
use seaglass_engine::{Engine, GuestError};
use seaglass_tools::debugger::{Address, Dialect, Server, Start};

use crate::terminal::warn;

#[derive(clap::Args)]
#[command(next_help_heading = "Debugging")]
pub(super) struct DebugOptions {
    #[command(flatten)]
    inspect: InspectOptions,
    #[command(flatten)]
    dap: DapOptions,
}

#[derive(clap::Args)]
#[group(id = "devtools", conflicts_with = "adapter")]
struct InspectOptions {
    /// Serve Chrome DevTools or `node inspect` [default: 127.0.0.1:9229]
    #[arg(long, value_name = "[HOST:]PORT", require_equals = true)]
    inspect: Option<Option<Address>>,
    /// Wait for a client, and stop at the first statement [default: true]
    #[arg(long = "inspect.Suspend", value_name = "BOOL", require_equals = true)]
    inspect_suspend: Option<Option<bool>>,
    /// Wait for a client even without Suspend [default: false]
    #[arg(long = "inspect.WaitAttached", value_name = "BOOL", require_equals = true)]
    inspect_wait: Option<Option<bool>>,
    /// The WebSocket's path, in place of a random secret
    #[arg(long = "inspect.Path", value_name = "PATH", require_equals = true)]
    inspect_path: Option<String>,
}

#[derive(clap::Args)]
#[group(id = "adapter")]
struct DapOptions {
    /// Serve VS Code or another Debug Adapter Protocol client [default: 127.0.0.1:4711]
    #[arg(long, value_name = "[HOST:]PORT", require_equals = true)]
    dap: Option<Option<Address>>,
    /// Wait for a client, and stop at the first statement [default: true]
    #[arg(long = "dap.Suspend", value_name = "BOOL", require_equals = true)]
    dap_suspend: Option<Option<bool>>,
    /// Wait for a client even without Suspend [default: false]
    #[arg(long = "dap.WaitAttached", value_name = "BOOL", require_equals = true)]
    dap_wait: Option<Option<bool>>,
}

/// A switch that is given without a value means true.
fn start(suspend: Option<Option<bool>>, wait: Option<Option<bool>>) -> Start {
    match (suspend, wait) {
        (None | Some(None | Some(true)), _) => Start::Suspended,
        (_, Some(None | Some(true))) => Start::WhenAttached,
        _ => Start::AtOnce,
    }
}

impl DebugOptions {
    /// Takes the port. Any of a protocol's options is enough to ask for its server.
    pub(super) fn bind(self) -> anyhow::Result<Debugging> {
        let InspectOptions { inspect, inspect_suspend, inspect_wait, inspect_path } = self.inspect;
        let DapOptions { dap, dap_suspend, dap_wait } = self.dap;
        let wants_inspector = inspect.is_some()
            || inspect_path.is_some()
            || inspect_suspend.or(inspect_wait).is_some();
        let (flag, address, dialect, start) = if wants_inspector {
            let dialect = Dialect::dev_tools(inspect_path.as_deref())
                .context("cannot make the debugger's URL")?;
            ("--inspect", inspect, dialect, start(inspect_suspend, inspect_wait))
        } else if dap.is_some() || dap_suspend.or(dap_wait).is_some() {
            ("--dap", dap, Dialect::Adapter, start(dap_suspend, dap_wait))
        } else {
            return Ok(Debugging(None));
        };

        let address = address.flatten().unwrap_or_default().resolve(dialect.default_port());
        let address = address.with_context(|| format!("cannot find the host of {flag}"))?;
        let server = Server::bind(address, dialect).with_context(|| {
            format!(
                "cannot listen on {address} (choose a port with {flag}=PORT, or any with {flag}=0)"
            )
        })?;
        if let Some(warning) = seaglass_tools::debugger::exposure_warning(server.address()) {
            warn(warning);
        }
        Ok(Debugging(Some((server, start))))
    }
}

/// The server, if one was asked for.
pub(super) struct Debugging(Option<(Server, Start)>);

impl Debugging {
    /// Standard output, which a client's console shows too.
    pub(super) fn output(&self) -> Box<dyn Write> {
        match &self.0 {
            Some((server, _)) => Box::new(server.mirror(io::stdout())),
            None => Box::new(io::stdout()),
        }
    }

    /// Runs a program that has been loaded, once a client lets it.
    pub(super) fn around(
        &self,
        engine: &Engine,
        program: impl FnOnce() -> Result<(), GuestError>,
    ) -> Result<(), GuestError> {
        let Some((server, start)) = &self.0 else { return program() };
        eprintln!("{}", server.banner());
        let session = server
            .attach(engine, *start)
            .map_err(|error| GuestError::new(format!("Cannot start the debugger: {error}")))?;
        session.run(program)
    }
}
