//! A whole tool: it finds how deeply a program's calls nest.

use std::cell::Cell;
use std::rc::Rc;

use seaglass_engine::instrument::{Attached, Exited, Probe, SimpleListener, Tool};
use seaglass_engine::{Engine, Options, Setup, Source, Tags};
use seaglass_sl::SimpleLanguage;

#[derive(Default)]
struct Depth {
    now: Cell<u32>,
    deepest: Cell<u32>,
}

impl SimpleListener for Depth {
    fn entered(&self, _: &Probe) {
        self.now.update(|depth| depth + 1);
        self.deepest.update(|deepest| deepest.max(self.now.get()));
    }

    fn exited(&self, _: &Probe, _: Exited<'_>) {
        self.now.update(|depth| depth - 1);
    }
}

#[derive(Default)]
struct DeepestCall(Rc<Depth>);

impl Tool for DeepestCall {
    fn instrument(&self, engine: &Engine, probe: &Rc<Probe>) -> Option<Attached> {
        probe.tags().contains(Tags::ROOT).then(|| probe.attach_simple(engine, self.0.clone()))
    }

    fn reset(&self) {
        self.0.deepest.set(0);
    }
}

const PROGRAM: &str = "
function fib(n) { if (n < 2) { return n; } return fib(n - 1) + fib(n - 2); }
function main() { println(fib(20)); }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let setup = Setup::new(Options::default());
    let program = Source::new("fib.sl", None, PROGRAM);
    let deepest = Engine::run(setup, SimpleLanguage::on_standard_streams, |engine| {
        let installed = engine.install_tool(DeepestCall::default());
        seaglass_sl::run(engine, &program).map(|()| installed.dispose(engine).0.deepest.get())
    })??;
    println!("Calls nested {deepest} deep.");
    Ok(())
}
