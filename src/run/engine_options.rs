//! The `--engine.*` flags, made from the engine's own table of options.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use seaglass_engine::{OptionInfo, Options};

pub(super) struct EngineOptions {
    pub(super) options: Options,
}

fn flag(option: &'static OptionInfo) -> Arg {
    let default = if option.default.is_empty() {
        String::new()
    } else {
        format!(" [default: {}]", option.default)
    };
    let flag = Arg::new(option.name)
        .long(format!("engine.{}", option.name))
        .value_name(option.placeholder)
        .require_equals(true)
        .overrides_with(option.name)
        .value_parser(|value: &str| {
            Options::default().set(option.name, value).map(|()| value.to_owned())
        })
        .help(format!("{}{default}", option.help))
        .help_heading("Engine options")
        .hide_short_help(true);
    if option.placeholder == "BOOL" {
        flag.num_args(0..=1).default_missing_value("true")
    } else {
        flag
    }
}

impl Args for EngineOptions {
    fn augment_args(command: Command) -> Command {
        command.args(Options::ALL.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for EngineOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut parsed = Self { options: Options::default() };
        parsed.update_from_arg_matches(matches).map(|()| parsed)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let mut given = Options::ALL
            .iter()
            .filter_map(|option| Some((option.name, matches.get_one::<String>(option.name)?)));
        let outcome = given.try_for_each(|(name, value)| self.options.set(name, value));
        outcome.map_err(|error| clap::Error::raw(clap::error::ErrorKind::InvalidValue, error))
    }
}
