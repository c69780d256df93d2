//! `--cpusampler` and its options, named as GraalVM names them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Context;
use seaglass_dump::CodeFiles;
use seaglass_engine::Engine;
use seaglass_tools::coverage::Patterns;
use seaglass_tools::profiler::{CpuSampler, Format, Profile, Settings, Style};

use super::output_file;
use crate::platform::HeldSignals;
use crate::terminal::{escaped, report_failure, warn, write_file};

const DEFAULT_PICTURE: &str = "flamegraph.svg";
const SIGNAL_POLL: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[command(next_help_heading = "Sampler")]
#[group(id = "sampler-options")]
pub(super) struct SamplerOptions {
    /// Report where the time went, in this format or as a histogram. Any of its options turns it on too
    #[arg(long, value_name = "FORMAT", require_equals = true, num_args = 0..=1, default_missing_value = "true")]
    cpusampler: Option<String>,
    /// histogram, calltree, json or flamegraph [default: histogram]
    #[arg(id = "sampler-output", long = "cpusampler.Output", value_name = "FORMAT")]
    output: Option<Format>,
    /// Write the report to this file [default for a flame graph: flamegraph.svg]
    #[arg(id = "sampler-file", long = "cpusampler.OutputFile", value_name = "FILE")]
    output_file: Option<PathBuf>,
    /// Milliseconds between two samples [default: 10]
    #[arg(long = "cpusampler.Period", value_name = "MS", value_parser = clap::value_parser!(u64).range(1..=60_000), hide_short_help = true)]
    period: Option<u64>,
    /// Milliseconds before the first sample [default: 0]
    #[arg(long = "cpusampler.Delay", value_name = "MS", hide_short_help = true)]
    delay: Option<u64>,
    /// How many of the innermost calls a sample keeps [default: 1000]
    #[arg(long = "cpusampler.StackLimit", value_name = "N", value_parser = clap::value_parser!(u32).range(1..), hide_short_help = true)]
    stack_limit: Option<u32>,
    /// Leave out what is in fewer samples than this
    #[arg(long = "cpusampler.MinSamples", value_name = "N", hide_short_help = true)]
    least_samples: Option<u64>,
    /// Divide each time between the interpreter and compiled code [default: true]
    #[arg(long = "cpusampler.ShowTiers", value_name = "BOOL", require_equals = true, num_args = 0..=1, default_missing_value = "true", hide_short_help = true)]
    show_tiers: Option<bool>,
    /// Give the time of each sample in JSON
    #[arg(long = "cpusampler.GatherHitTimes", value_name = "BOOL", require_equals = true, num_args = 0..=1, default_missing_value = "true", hide_short_help = true)]
    hit_times: Option<bool>,
    /// Show builtins, whose time is otherwise their callers'
    #[arg(long = "cpusampler.SampleInternal", value_name = "BOOL", require_equals = true, num_args = 0..=1, default_missing_value = "true", hide_short_help = true)]
    sample_internal: Option<bool>,
    /// Only functions that match one of these, as in `primes*,main`
    #[arg(long = "cpusampler.FilterRootName", value_name = "PATTERNS", hide_short_help = true)]
    sampled_names: Option<Patterns>,
    /// Only files whose path matches one of these
    #[arg(long = "cpusampler.FilterFile", value_name = "PATTERNS", hide_short_help = true)]
    sampled_files: Option<Patterns>,
}

/// What to sample, and where the report goes.
pub(super) struct SamplerPlan {
    settings: Settings,
    style: Style,
    file: Option<PathBuf>,
    /// The dumps of machine code, which get the samples in that code.
    code_files: CodeFiles,
}

impl SamplerOptions {
    /// `None` if the sampler is off. The report may not take the place of one of the `inputs`.
    pub(super) fn plan(
        self,
        inputs: &[&Path],
        code_files: CodeFiles,
    ) -> anyhow::Result<Option<SamplerPlan>> {
        let has_options = [self.period, self.delay, self.least_samples].iter().any(Option::is_some)
            || [self.show_tiers, self.hit_times, self.sample_internal].iter().any(Option::is_some)
            || [&self.sampled_names, &self.sampled_files].iter().any(|it| it.is_some())
            || self.stack_limit.is_some()
            || self.output.is_some()
            || self.output_file.is_some();
        let named = match self.cpusampler.as_deref() {
            None if !has_options => return Ok(None),
            Some("false") => return Ok(None),
            None | Some("true") => None,
            Some(format) => Some(format.parse()?),
        };
        let mut style = Style::default();
        style.format = self.output.or(named).unwrap_or_default();
        style.hides_tiers = self.show_tiers == Some(false);
        style.least_samples = self.least_samples.unwrap_or(0);

        let mut settings = Settings::default();
        settings.period = self.period.map_or(settings.period, Duration::from_millis);
        settings.delay = self.delay.map_or(settings.delay, Duration::from_millis);
        settings.stack_limit = self.stack_limit.map_or(settings.stack_limit, |it| it as usize);
        settings.hit_times = self.hit_times == Some(true);
        settings.internal = self.sample_internal == Some(true);
        (settings.root_names, settings.files) = (self.sampled_names, self.sampled_files);

        let picture = (style.format == Format::FlameGraph).then(|| DEFAULT_PICTURE.into());
        let file = self.output_file.or(picture).map(|file| output_file::checked(&file, inputs));
        Ok(Some(SamplerPlan { settings, style, file: file.transpose()?, code_files }))
    }
}

impl SamplerPlan {
    /// Runs `program`, and reports when it ends or when the process is told to, as by Ctrl-C.
    pub(super) fn around<T>(
        &self,
        engine: &Engine,
        program: impl FnOnce() -> T,
    ) -> (T, anyhow::Result<()>) {
        let started = CpuSampler::start(engine, self.settings.clone())
            .and_then(|sampler| Ok((sampler, HeldSignals::hold()?)));
        let (sampler, signals) = match started {
            Ok(started) => started,
            Err(why) => {
                warn(format_args!("no profile is taken: {why}"));
                return (program(), Ok(()));
            }
        };
        let so_far = sampler.so_far();
        let outcome = std::thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            // The program may be in a loop with no safepoint, or waiting for input.
            scope.spawn(move || {
                while signals.pending().is_none() {
                    if ended.recv_timeout(SIGNAL_POLL) != Err(RecvTimeoutError::Timeout) {
                        return;
                    }
                }
                signals.end_after(|| {
                    _ = self.write(&so_far.get()).map_err(|error| report_failure(&error));
                });
            });
            program()
        });
        (outcome, self.write(&sampler.stop()))
    }

    fn write(&self, profile: &Profile) -> anyhow::Result<()> {
        if let Err(error) =
            self.code_files.add_samples(profile.sample_count(), profile.instructions())
        {
            warn(format_args!("the dumps of machine code lack their samples: {error}"));
        }
        if let cut @ 1.. = profile.cut_sample_count() {
            warn(format_args!(
                "{cut} of {} samples lack their outer calls, so callers' total times are too low: \
                 the stack was deeper than --cpusampler.StackLimit, or there were too many paths of calls",
                profile.sample_count()
            ));
        }
        let Some(path) = &self.file else {
            let mut out = io::BufWriter::new(io::stdout());
            return Ok(profile.write(self.style, &mut out).and_then(|()| out.flush())?);
        };
        write_file(path, |file| {
            profile.write(self.style, file).with_context(|| output_file::cannot_write(path))
        })?;
        _ = writeln!(io::stderr(), "Wrote the profile to {}", escaped(&path.to_string_lossy()));
        Ok(())
    }
}
