//! Reads a program the way people save one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use encoding_rs::UTF_8;
use seaglass_engine::Source;

/// Far more than anyone writes, and it keeps a device such as `/dev/zero` from filling memory.
const MOST_BYTES: u64 = 32 << 20;
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// From the file, or from standard input if there is none or it is `-`.
pub(super) fn read(path: Option<&Path>) -> anyhow::Result<Arc<Source>> {
    let Some(path) = path.filter(|path| *path != Path::new("-")) else {
        return Ok(Source::new(
            "<stdin>",
            None,
            text_of(io::stdin()).context("cannot read the program")?,
        ));
    };
    let text = File::open(path).map_err(Into::into).and_then(text_of);
    let text = text.with_context(|| format!("cannot read {}", path.display()))?;
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    Ok(Source::new(name, Some(std::path::absolute(path)?), text))
}

/// UTF-8, or what a byte order mark says. Any other encoding would be a guess.
fn text_of(input: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    input.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MOST_BYTES,
        "it is larger than the limit of {} MB",
        MOST_BYTES >> 20
    );

    let (text, encoding, is_malformed) = UTF_8.decode(&bytes);
    ensure!(
        !text.chars().take(2).any(|character| character == '\0'),
        "it looks like UTF-16 with no byte order mark; save the file as UTF-8"
    );
    let lines_up_to_fault =
        || text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
    ensure!(
        !is_malformed,
        "line {} is not {}; save the file as UTF-8",
        lines_up_to_fault(),
        encoding.name()
    );
    // Offsets in a dump count UTF-8's mark, so the source has to know of it.
    let mark = if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
    Ok([mark, &text].concat())
}
