//! Any bytes on the debugger's port are messages or are refused, however they are cut into packets,
//! and nobody gets a WebSocket without its secret path.

#![no_main]

// The framing is private to its crate, and needs nothing else of it.
#[path = "../../runtime/tools/src/debugger/wire/mod.rs"]
mod wire;

use std::io::{self, BufRead, BufReader, Read};

use wire::http::{Verdict, read_request};

const SECRET: &str = "s3cret";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let size = usize::from(bytes.last().copied().unwrap_or_default()) + 1;
    let packets = || Packets { rest: bytes, size };

    let messages = adapter_messages(bytes);
    assert_eq!(messages, adapter_messages(BufReader::new(packets())));
    assert!(messages.iter().map(Vec::len).sum::<usize>() <= bytes.len());

    let holds = |word: &str| bytes.windows(word.len()).any(|part| part == word.as_bytes());
    match [read_request(bytes, SECRET), read_request(packets(), SECRET)] {
        [Some(Verdict::Upgrade { key, early_bytes }), Some(Verdict::Upgrade { key: same, .. })] => {
            assert!(holds(SECRET) && key == same && !key.contains(['\r', '\n']));
            assert!(
                early_bytes.is_empty()
                    || bytes.windows(early_bytes.len()).any(|part| part == early_bytes)
            );
        }
        [Some(Verdict::Refuse { .. }), Some(Verdict::Refuse { .. })] => {}
        [whole, in_packets] => assert_eq!(whole, in_packets),
    }
});

fn adapter_messages(mut input: impl BufRead) -> Vec<Vec<u8>> {
    std::iter::from_fn(|| wire::adapter::read_message(&mut input).ok()?).collect()
}

/// Hands out at most `size` bytes at a time.
struct Packets<'a> {
    rest: &'a [u8],
    size: usize,
}

impl Read for Packets<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.rest.by_ref().take(self.size as u64).read(buffer)
    }
}
