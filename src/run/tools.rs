//! The tools that watch one run and report at its end: Insight, coverage, the node counter and
//! the sampler.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, ensure};
use seaglass_dump::CodeFiles;
use seaglass_engine::{Engine, Source, Tags};
use seaglass_tools::coverage::Coverage;
use seaglass_tools::insight::Insight;
use seaglass_tools::node_counter::NodeCounter;

use super::coverage::{CoverageOptions, CoveragePlan};
use super::sampler::{SamplerOptions, SamplerPlan};
use super::{failure, program};

const COUNTABLE_TAGS: [&str; 6] = ["root", "statement", "expression", "call", "read", "write"];
const SCRIPT_EXTENSIONS: [&str; 3] = ["js", "cjs", "mjs"];

#[derive(clap::Args)]
pub(super) struct ToolOptions {
    /// Run this GraalVM Insight script along with the program; may be repeated
    #[arg(long, value_name = "SCRIPT.js", help_heading = "Tools")]
    insight: Vec<PathBuf>,
    /// Count executions by node type, of all nodes or those with a tag
    #[arg(long, value_name = "TAG", require_equals = true, ignore_case = true, value_parser = COUNTABLE_TAGS, help_heading = "Tools")]
    count_nodes: Option<Option<String>>,
    #[command(flatten)]
    coverage: CoverageOptions,
    #[command(flatten)]
    sampler: SamplerOptions,
}

/// The tools that were asked for, with their options checked and their scripts read.
pub(super) struct Tools {
    scripts: Vec<Arc<Source>>,
    count_nodes: Option<Option<Tags>>,
    coverage: Option<CoveragePlan>,
    sampler: Option<SamplerPlan>,
}

impl ToolOptions {
    pub(super) fn prepare(
        self,
        program: Option<&Path>,
        code_files: CodeFiles,
    ) -> anyhow::Result<Tools> {
        let inputs: Vec<&Path> = self.insight.iter().map(PathBuf::as_path).chain(program).collect();
        let scripts = self.insight.iter().map(|path| read_script(path).context("insight"));
        let tag = |name: String| Tags::from_name(&name.to_uppercase());
        Ok(Tools {
            scripts: scripts.collect::<anyhow::Result<_>>()?,
            count_nodes: self.count_nodes.map(|name| name.and_then(tag)),
            coverage: self.coverage.plan(&inputs)?,
            sampler: self.sampler.plan(&inputs, code_files)?,
        })
    }
}

fn read_script(path: &Path) -> anyhow::Result<Arc<Source>> {
    let extension = path.extension().unwrap_or_default();
    ensure!(
        SCRIPT_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)),
        "{}: No language to process the file. Scripts are JavaScript, in a .js file",
        path.display()
    );
    program::read(Some(path))
}

impl Tools {
    pub(super) fn is_empty(&self) -> bool {
        self.scripts.is_empty()
            && self.count_nodes.is_none()
            && self.coverage.is_none()
            && self.sampler.is_none()
    }

    /// Runs `program` under the tools, which report however it ends. The first failure decides the
    /// exit status.
    pub(super) fn around(&self, engine: &Engine, program: impl FnOnce() -> ExitCode) -> ExitCode {
        let started =
            self.scripts.iter().map(|script| Insight::start(engine, script, io::stdout()));
        let insights: Vec<Insight> = match started.collect() {
            Ok(insights) => insights,
            Err(error) => return failure::report(&error),
        };
        let counter = self.count_nodes.map(|tag| engine.install_tool(NodeCounter::new(tag)));
        let coverage = self.coverage.as_ref();
        let coverage =
            coverage.map(|plan| (plan, engine.install_tool(Coverage::new(plan.filter.clone()))));

        let (status, profile) = match &self.sampler {
            Some(sampler) => sampler.around(engine, program),
            None => (program(), Ok(())),
        };
        let mut statuses = vec![status];
        let close_errors = insights.into_iter().filter_map(|insight| insight.close(engine).err());
        statuses.extend(close_errors.map(|error| failure::report(&error)));
        let reports = [
            Some(profile),
            counter.map(|counter| Ok(write!(io::stdout(), "{}", counter.dispose(engine))?)),
            coverage.map(|(plan, coverage)| plan.write(&coverage.dispose(engine).report())),
        ];
        for error in reports.into_iter().flatten().filter_map(Result::err) {
            if crate::terminal::report_failure(&error) != ExitCode::SUCCESS {
                statuses.push(ExitCode::FAILURE);
            }
        }
        statuses.into_iter().find(|&status| status != ExitCode::SUCCESS).unwrap_or_default()
    }
}
