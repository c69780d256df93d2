//! `--coverage` and its options, named as GraalVM names them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use seaglass_tools::coverage::{Filter, Patterns, Report, Style};

use super::output_file::{self, cannot_write};
use crate::terminal::{escaped, write_file};

/// A switch that is given without a value means true.
fn setting(switch: Option<Option<bool>>) -> Option<bool> {
    switch.map(|value| value.unwrap_or(true))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Coverage")]
#[group(id = "coverage-options")]
pub(super) struct CoverageOptions {
    /// Report which functions, statements and lines ran. Any of its options turns it on too
    #[arg(long, value_name = "BOOL", require_equals = true)]
    coverage: Option<Option<bool>>,
    /// histogram, detailed, json or lcov [default: histogram]
    #[arg(long = "coverage.Output", value_name = "FORMAT")]
    output: Option<String>,
    /// Write the report to this file
    #[arg(long = "coverage.OutputFile", value_name = "FILE")]
    output_file: Option<PathBuf>,
    /// Say in JSON and LCOV how often code ran
    #[arg(long = "coverage.Count", value_name = "BOOL", require_equals = true)]
    count: Option<Option<bool>>,
    /// A line is covered only if all its statements ran [default: true]
    #[arg(
        long = "coverage.StrictLines",
        value_name = "BOOL",
        require_equals = true,
        hide_short_help = true
    )]
    strict_lines: Option<Option<bool>>,
    /// Only functions that match one of these, as in `primes*,main`
    #[arg(long = "coverage.FilterRootName", value_name = "PATTERNS", hide_short_help = true)]
    root_names: Option<Patterns>,
    /// Only files whose path matches one of these
    #[arg(long = "coverage.FilterFile", value_name = "PATTERNS", hide_short_help = true)]
    files: Option<Patterns>,
    /// Only sources of this MIME type
    #[arg(long = "coverage.FilterMimeType", value_name = "TYPE", hide_short_help = true)]
    mime_type: Option<String>,
    /// Only sources in this language
    #[arg(long = "coverage.FilterLanguage", value_name = "ID", hide_short_help = true)]
    language: Option<String>,
    /// Cover the builtins too
    #[arg(
        long = "coverage.TrackInternal",
        value_name = "BOOL",
        require_equals = true,
        hide_short_help = true
    )]
    internal: Option<Option<bool>>,
}

/// What to cover, and where the report goes.
pub(super) struct CoveragePlan {
    pub(super) filter: Filter,
    style: Style,
    file: Option<PathBuf>,
}

impl CoverageOptions {
    /// `None` if coverage is off. The report may not take the place of one of the `inputs`.
    pub(super) fn plan(self, inputs: &[&Path]) -> anyhow::Result<Option<CoveragePlan>> {
        let has_options = [self.count, self.strict_lines, self.internal]
            .iter()
            .any(Option::is_some)
            || [&self.output, &self.mime_type, &self.language].iter().any(|text| text.is_some())
            || [&self.root_names, &self.files].iter().any(|patterns| patterns.is_some())
            || self.output_file.is_some();
        if !setting(self.coverage).unwrap_or(has_options) {
            return Ok(None);
        }
        let mut style = Style::default();
        style.format = self.output.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        style.counts = setting(self.count) == Some(true);
        style.lenient_lines = setting(self.strict_lines) == Some(false);

        let mut filter = Filter::default();
        filter.root_names = self.root_names;
        filter.files = self.files;
        filter.mime_type = self.mime_type;
        filter.language = self.language;
        filter.internal = setting(self.internal) == Some(true);

        let file = self.output_file.map(|file| output_file::checked(&file, inputs)).transpose()?;
        Ok(Some(CoveragePlan { filter, style, file }))
    }
}

impl CoveragePlan {
    pub(super) fn write(&self, report: &Report) -> anyhow::Result<()> {
        let mut out = io::BufWriter::new(io::stdout());
        match &self.file {
            None => report.write(self.style, &mut out)?,
            Some(path) => {
                write_file(path, |file| {
                    report.write(self.style, file).with_context(|| cannot_write(path))
                })?;
                writeln!(out, "Printing output to {}", escaped(&path.to_string_lossy()))?;
            }
        }
        Ok(out.flush()?)
    }
}
