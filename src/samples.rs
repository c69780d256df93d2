//! `seaglass samples`: the programs and dumps that the manual uses, for those who have no checkout.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use include_dir::{Dir, include_dir};

use crate::terminal::{escaped, warn};

static SAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/samples");

/// Write the sample programs and dumps that the examples use
#[derive(clap::Args)]
#[command(after_help = "Example:
  seaglass samples && seaglass view samples/graalvm")]
pub(crate) struct Arguments {
    /// Where to write them. Nothing there is overwritten
    #[arg(value_name = "DIR", default_value = "samples")]
    folder: PathBuf,
}

pub(crate) fn execute(Arguments { folder }: &Arguments) -> anyhow::Result<ExitCode> {
    write_folder(&SAMPLES, folder)?;
    eprintln!("The samples are in {}", escaped(&folder.to_string_lossy()));
    Ok(ExitCode::SUCCESS)
}

fn write_folder(samples: &Dir<'_>, root: &Path) -> anyhow::Result<()> {
    let folder = root.join(samples.path());
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for sample in samples.files() {
        let path = root.join(sample.path());
        write_new(&path, sample.contents())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    samples.dirs().try_for_each(|inner| write_folder(inner, root))
}

fn write_new(path: &Path, contents: &[u8]) -> io::Result<()> {
    match File::create_new(path) {
        Ok(mut file) => file.write_all(contents),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            if fs::read(path)? != contents {
                warn(format_args!("{} differs from the sample, and is kept", path.display()));
            }
            Ok(())
        }
        Err(error) => Err(error),
    }
}
