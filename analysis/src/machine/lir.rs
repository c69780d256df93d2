//! The LIR of one stage as lines.

use std::sync::Arc;

use seaglass_formats::Error;

use super::spans::Generated;
use super::{Assembly, Line, LineKind, MachineCode};

pub(super) fn read(code: &MachineCode, stage: usize) -> Result<Assembly, Error> {
    let stage = code.file().stage(code.unit(), stage)?;
    let mut generated = Generated::read(code)?;
    let mut lines = Vec::new();
    for block in stage.blocks.iter().filter(|block| !block.operations.is_empty()) {
        let name = Some(Arc::from(block.name.as_str()));
        lines.push(Line::label(&block.name, "", name.clone()));
        let texts: Vec<_> = block.operations.iter().map(|it| it.text.as_str()).collect();
        let nodes = generated.infer(&block.name, &texts);
        lines.extend(texts.into_iter().zip(nodes).map(|(text, nodes)| Line {
            kind: LineKind::Operation,
            text: code.dialect().brief_operation(text),
            block: name.clone(),
            operation: Some(text.into()),
            nodes,
            is_inferred: true,
            ..Line::default()
        }));
    }
    Ok(Assembly { lines, ..Assembly::default() })
}
