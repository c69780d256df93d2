//! Instruments that are gone leave no trace in compiled code.

use std::sync::{Arc, Mutex};

use seaglass_compiler::Snapshot;
use seaglass_engine::report::{Compilation, CompilationListener, PhaseListener};
use seaglass_engine::{Engine, Value};
use seaglass_tools::node_counter::NodeCounter;

use crate::harness::{in_engine, load, setup};

/// The last graph of the last compilation.
#[derive(Clone, Default)]
struct LastGraph(Arc<Mutex<String>>);

impl CompilationListener for LastGraph {
    fn started<'a>(&'a mut self, _: &'a Compilation) -> Box<dyn PhaseListener + 'a> {
        Box::new(self.clone())
    }
}

impl PhaseListener for LastGraph {
    fn graph(&mut self, snapshot: Snapshot<'_>) {
        *self.0.lock().unwrap() = snapshot.graph.to_string();
    }
}

/// `work` gets a function that calls `twice` until that is compiled.
fn last_graph(work: impl FnOnce(&Engine, &dyn Fn()) + Send) -> String {
    let mut setup = setup("BackgroundCompilation=false CompilationThreshold=2");
    let graph = LastGraph::default();
    setup.listener = Some(Box::new(graph.clone()));
    in_engine(setup, |engine, _| {
        load(engine, "function twice(n) { if (n < 0) { return 0; } return n + n; }");
        let call = || engine.call(engine.function("twice"), &[Value::wrapping_small(4)]).unwrap();
        work(engine, &|| {
            let before = std::mem::take(&mut *graph.0.lock().unwrap());
            while graph.0.lock().unwrap().is_empty() {
                assert_eq!(call(), Value::wrapping_small(8), "after {before}");
            }
        });
    });
    graph.0.lock().unwrap().clone()
}

#[test]
fn the_graph_is_as_before_however_often_a_tool_has_come_and_gone() {
    let plain = last_graph(|_, compile| compile());
    let counted = last_graph(|engine, compile| {
        engine.install_tool(NodeCounter::default());
        compile();
    });
    assert_ne!(counted, plain);
    let afterwards = last_graph(|engine, compile| {
        for _ in 0..8 {
            let counter = engine.install_tool(NodeCounter::default());
            compile();
            counter.dispose(engine);
            compile();
        }
    });
    assert_eq!(afterwards, plain);
}
