//! The commands that answer questions about dumps. The answers come from `seaglass_analysis`.

mod asm;
mod code;
mod compilations;
mod diff;
mod findings;
mod flame;
mod phases;
mod report;
mod scope;
mod search;
mod stack;

use std::process::ExitCode;

use seaglass_analysis::numbers::frequency as frequency_text;

/// What `search` exits with when nothing matches, `diff` when something differs, and `report` over
/// its threshold.
const NEGATIVE_ANSWER: u8 = 1;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Report(report::Arguments),
    Compilations(compilations::Arguments),
    Search(search::Arguments),
    Stack(stack::Arguments),
    Findings(findings::Arguments),
    Code(code::Arguments),
    Asm(asm::Arguments),
    Phases(phases::Arguments),
    Flame(flame::Arguments),
    Diff(diff::Arguments),
}

pub(crate) fn execute(command: Command) -> anyhow::Result<ExitCode> {
    let is_positive = match command {
        Command::Report(arguments) => report::passes(&arguments),
        Command::Code(arguments) => code::finds_no_difference(&arguments),
        Command::Search(arguments) => search::finds_any(&arguments),
        Command::Diff(arguments) => diff::finds_them_alike(&arguments),
        Command::Compilations(arguments) => compilations::execute(&arguments).map(|()| true),
        Command::Stack(arguments) => stack::execute(&arguments).map(|()| true),
        Command::Findings(arguments) => findings::execute(&arguments).map(|()| true),
        Command::Asm(arguments) => asm::execute(&arguments).map(|()| true),
        Command::Phases(arguments) => phases::execute(&arguments).map(|()| true),
        Command::Flame(arguments) => flame::execute(&arguments).map(|()| true),
    }?;
    Ok(if is_positive { ExitCode::SUCCESS } else { ExitCode::from(NEGATIVE_ANSWER) })
}

/// A parser for one of a list of values, which `--help` and completions can then show.
fn one_of<T: Copy + Send + Sync + 'static>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl clap::builder::TypedValueParser<Value = T> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).try_map(move |chosen| {
        values.iter().copied().find(|&value| name(value) == chosen).ok_or("not a possible value")
    })
}

/// Reads `5` or `5%` as 5.
fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("it takes a number from 0 to 100")
}
