//! Reads a program the way people save one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use encoding_rs::{DecoderResult, Encoding, UTF_8};
use seaglass_engine::Source;

/// Far more than anyone writes, and it keeps a device such as `/dev/zero` from filling memory.
const MOST_BYTES: u64 = 32 << 20;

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

    // A UTF-8 mark is left to the source, since offsets in a dump count it.
    let utf16 = Encoding::for_bom(&bytes).filter(|&(encoding, _)| encoding != UTF_8);
    let (encoding, mark) = utf16.unwrap_or((UTF_8, 0));
    ensure!(
        utf16.is_some() || !bytes.iter().take(2).any(|&byte| byte == 0),
        "it looks like UTF-16 with no byte order mark; save the file as UTF-8"
    );
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text =
        String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
    let (outcome, _) =
        decoder.decode_to_string_without_replacement(&bytes[mark..], &mut text, true);
    if outcome != DecoderResult::InputEmpty {
        bail!(
            "line {} is not {}; save the file as UTF-8",
            text.split('\n').count(),
            encoding.name()
        );
    }
    text.shrink_to_fit();
    Ok(text)
}
