//! A compilation's machine code as a `.cfg` file, with each instruction's node in its comments.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use seaglass_compiler::{Code, Graph, Op, Span};
use seaglass_formats::{CodeSamples, CodeTable, HexCode, write_code, write_code_samples};

use crate::ir_nodes::id;

/// The `.cfg` files that a [`Dumper`](crate::Dumper) has written, by the numbers of their
/// compilations. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct CodeFiles(Arc<Mutex<BTreeMap<u32, PathBuf>>>);

impl CodeFiles {
    /// Adds to the files where in their code a run's `total` samples were. A hit is a compilation's
    /// number and an offset in its code, with a count.
    pub fn add_samples(
        &self,
        total: u64,
        hits: impl IntoIterator<Item = ((u32, u32), u64)>,
    ) -> io::Result<()> {
        let mut by_compilation = BTreeMap::<u32, Vec<_>>::new();
        for ((number, offset), count) in hits {
            by_compilation.entry(number).or_default().push((offset as usize, count));
        }
        let files = self.lock();
        for (number, hits) in by_compilation {
            let Some(path) = files.get(&number) else { continue };
            let mut text = Vec::new();
            write_code_samples(&mut text, &CodeSamples::new(total, hits))?;
            File::options().append(true).open(path)?.write_all(&text)?;
        }
        Ok(())
    }

    pub(crate) fn write(
        &self,
        number: u32,
        name: &str,
        dump: &Path,
        code: &HexCode,
    ) -> io::Result<()> {
        let (path, mut text) = (dump.with_extension("cfg"), Vec::new());
        write_code(&mut text, name, code)?;
        File::create_new(&path)?.write_all(&text)?;
        self.lock().insert(number, path);
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<u32, PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn annotated(graph: &Graph, code: &Code) -> HexCode {
    let platform = if cfg!(target_arch = "x86_64") { "AMD64" } else { std::env::consts::ARCH };
    let mut hex = HexCode::new(platform, code.address() as u64, code.bytes().to_vec());
    let spans = code.spans().iter().map(|span| (span.bytes.clone(), Some(span)));
    let mut stretches: Vec<_> = spans.chain(code.hand_over().map(|bytes| (bytes, None))).collect();
    stretches.sort_by_key(|(bytes, _)| bytes.start);

    let calls: BTreeSet<u32> = code.calls().iter().flatten().copied().collect();
    let mut say = |offset: u32, comment: String| hex.comments.push((offset as usize, comment));
    let (mut end, mut block) = (0, None);
    for (bytes, span) in stretches {
        if end < bytes.start && end > 0 {
            say(end, "outside moves of the register allocator".to_owned());
            block = None;
        }
        match span {
            Some(span) => {
                if block.replace(span.block) != Some(span.block) {
                    say(bytes.start, format!("block B{}", span.block.as_u32()));
                }
                say(bytes.start, format!("nodes {}", nodes_of(graph, span)));
                if let Some(callee) = graph[span.node].op.callee()
                    && calls.range(bytes.clone()).next().is_some()
                {
                    say(bytes.start, format!("calls {}", callee.name));
                }
            }
            None => {
                say(bytes.start, "outside the way back to the interpreter".to_owned());
                say(bytes.start, "calls deoptimize".to_owned());
                block = None;
            }
        }
        end = bytes.end;
    }
    say(end, "outside traps and constants".to_owned());
    hex.tables.extend(code.jump_tables().iter().map(|table| {
        CodeTable::of_distances(
            table.bytes.start as usize..table.bytes.end as usize,
            table.first_key,
        )
    }));
    hex
}

/// A condition has no code of its own, and is tested anew by each node that uses it.
fn nodes_of(graph: &Graph, span: &Span) -> String {
    let has_condition = matches!(graph[span.node].op, Op::If(_) | Op::Conditional);
    let condition = has_condition.then(|| graph.input(span.node, 0));
    let nodes = [Some(span.node), span.lowered_from, condition].into_iter().flatten();
    nodes.map(|node| id(node).to_string()).collect::<Vec<_>>().join(" ")
}
