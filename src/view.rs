//! `seaglass view`: opens the window.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use seaglass_analysis::advice::Producer;
use seaglass_formats::{Address, DumpFolder, Listener};
use seaglass_viewer::Options;

use crate::terminal::{note, warn};

const EXAMPLES: &str = "\
Examples:
  seaglass view graal_dumps
  seaglass view 'fib.bgv:before lowering:303' --source-root ~/my-language
  seaglass view --listen";

/// Open dumps in the window, and follow them as they grow
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Files or folders, each perhaps with a graph and a node: PATH[:GRAPH[:NODE]]
    #[arg(value_name = "ADDRESS", value_hint = clap::ValueHint::AnyPath)]
    addresses: Vec<OsString>,

    /// A folder, jar or zip to find sources in. The window remembers it
    #[arg(long, value_name = "DIR")]
    source_root: Vec<PathBuf>,

    /// Receive GraalVM's PrintGraph=Network on 127.0.0.1 (port 4445 by default) and IGV's XML (4444),
    /// and save them under graal_dumps. A stock GraalVM from 24.2 on cannot send, and writes files: view their folder instead
    #[arg(long, value_name = "PORT", num_args = 0..=1, require_equals = true)]
    listen: Option<Option<u16>>,

    /// The port on which --listen receives the XML of C2 and JRuby [default: 4444]
    #[arg(long, value_name = "PORT", requires = "listen")]
    xml_port: Option<u16>,
}

pub(crate) fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut options = Options::for_user();
    for address in &arguments.addresses {
        options = options.address(Address::parse(address)?);
    }
    for root in arguments.source_root {
        root.metadata()
            .with_context(|| format!("cannot use the source root {}", root.display()))?;
        options = options.source_root(root);
    }
    seaglass_viewer::check_display().map_err(with_advice)?;
    if let Some(port) = arguments.listen {
        options =
            options.listener(listen(port.unwrap_or(Listener::DEFAULT_PORT), arguments.xml_port)?);
    }
    seaglass_viewer::open(options).map_err(with_advice)?;
    Ok(ExitCode::SUCCESS)
}

/// Shows a folder, which a program may still be writing to, until the window is closed.
pub(crate) fn open_folder(folder: &std::path::Path) -> anyhow::Result<()> {
    seaglass_viewer::open(Options::for_user().address(folder.to_owned().into()))
        .map_err(with_advice)
}

fn listen(port: u16, xml_port: Option<u16>) -> anyhow::Result<Listener> {
    let folder = DumpFolder::timestamped(".").context("cannot make a folder under graal_dumps")?;
    let path = folder.path().to_owned();
    let mut listener = Listener::bind(port, folder)
        // The folder is still empty, and would only mislead.
        .inspect_err(|_| drop(std::fs::remove_dir(&path)))
        .with_context(|| format!("cannot listen on 127.0.0.1:{port}"))?;
    eprintln!("Listening on {}, and saving dumps in {}", listener.address(), path.display());
    note(Producer::default().advice_on_sending(listener.address().port()));
    let xml_port = xml_port.unwrap_or(Listener::DEFAULT_XML_PORT);
    match listener.bind_xml(xml_port) {
        Ok(address) => eprintln!("Listening on {address} for the XML of C2 and JRuby"),
        Err(error) => warn(format_args!(
            "cannot listen for XML on 127.0.0.1:{xml_port}: {error}; --xml-port chooses another"
        )),
    }
    Ok(listener)
}

fn with_advice(error: seaglass_viewer::Error) -> anyhow::Error {
    anyhow::anyhow!(
        "{error}; `seaglass render FILE:GRAPH --out graph.svg` draws a graph without one"
    )
}
