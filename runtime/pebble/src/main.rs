//! Pebble, a small language with closures and tail calls. See docs/write-a-language.md.

mod nodes;
mod syntax;
mod translate;

use std::cell::RefCell;
use std::io;
use std::net::Ipv4Addr;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::Parser;
use seaglass_dump::Dumper;
use seaglass_engine::{
    CallKind, Child, Definition, Engine, GuestError, InterpreterSources, Language, Options, Setup,
    Source, Span, Tags, TreeBuilder, Value,
};
use seaglass_formats::DumpFolder;
use seaglass_tools::coverage::{Coverage, Filter, Style};
use seaglass_tools::debugger::{Dialect, Server, Start};

#[derive(Default)]
struct Pebble {
    globals: RefCell<translate::Globals>,
}

impl Language for Pebble {
    fn id(&self) -> &'static str {
        "pebble"
    }

    fn mime_type(&self) -> &'static str {
        "text/x-pebble"
    }

    fn display(&self, engine: &Engine, value: Value) -> String {
        let code = value.as_record().map_or(value, |closure| closure.get(0));
        engine.function_name(code).map_or(format!("{value:?}"), |name| format!("<{name}>"))
    }

    fn type_name(&self, value: Value) -> &'static str {
        if value.is_small() { "Integer" } else { "Value" }
    }

    fn not_callable(&self, engine: &Engine, callee: Value) -> GuestError {
        GuestError::new(format!("{} cannot be called", self.display(engine, callee)))
    }

    fn parse_expression(
        &self,
        engine: &Engine,
        text: &str,
        function: &Definition,
        _: Span,
    ) -> Result<Child, GuestError> {
        let [syntax] = &syntax::read(&Source::new("(expression)", None, text))?[..] else {
            return Err(GuestError::new("expected one expression"));
        };
        let scope = translate::Scope::new(engine, function.signature())?;
        Ok(scope.translate(syntax, CallKind::Inner, Tags::empty())?(
            &mut TreeBuilder::for_expression(engine),
        ))
    }

    fn interpreter_sources(&self) -> &'static InterpreterSources {
        static FILES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
        static SOURCES: InterpreterSources = InterpreterSources::new(file!(), "pebble", &FILES);
        &SOURCES
    }
}

/// Runs a Pebble program
#[derive(Parser)]
struct Arguments {
    program: PathBuf,
    /// Dump each compilation into this folder
    #[arg(long)]
    dump: Option<PathBuf>,
    /// Say which functions and statements ran
    #[arg(long)]
    coverage: bool,
    /// Wait for a Debug Adapter Protocol client on this port
    #[arg(long)]
    dap: Option<u16>,
}

fn run(engine: &Engine, arguments: &Arguments) -> anyhow::Result<()> {
    let path = std::path::absolute(&arguments.program)?;
    let text = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path:?}"))?;
    let source = Source::new(arguments.program.to_string_lossy(), Some(path), text);
    let placed = |error: GuestError| match error.stack().iter().find_map(|at| at.section.clone()) {
        Some(place) => anyhow!("{place}: {error}"),
        None => error.into(),
    };
    syntax::read(&source)
        .and_then(|program| translate::define_all(engine, &program))
        .map_err(placed)?;

    let coverage =
        arguments.coverage.then(|| engine.install_tool(Coverage::new(Filter::default())));
    let main = || engine.call(engine.function("main"), &[]).map(drop);
    if let Some(port) = arguments.dap {
        let server = Server::bind((Ipv4Addr::LOCALHOST, port).into(), Dialect::Adapter)?;
        eprintln!("{}", server.banner());
        server.attach(engine, Start::WhenAttached)?.run(main).map_err(placed)?;
    } else {
        main().map_err(placed)?;
    }
    if let Some(coverage) = coverage {
        coverage.tool().report().write(Style::default(), &mut io::stdout())?;
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let (arguments, mut setup) = (Arguments::parse(), Setup::new(Options::default()));
    if let Some(folder) = &arguments.dump {
        let warn = |error| eprintln!("cannot dump: {error}");
        setup.listener = Some(Box::new(Dumper::new(DumpFolder::at(folder)?, warn)));
    }
    Engine::run(setup, Pebble::default, |engine| run(engine, &arguments))?
}
