//! The messages that a recording has sent to HotSpot's log.

use std::collections::VecDeque;

const MOST_MESSAGES: usize = 20;

/// HotSpot's log is XML, with a tag or some text on each line. What it prints is in `tty`.
pub(super) fn messages(log: impl Iterator<Item = String>) -> Vec<String> {
    const ENTITIES: [(&str, &str); 5] =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
    let printed = log.skip_while(|line| line.trim_end() != "<tty>");
    let mut last = VecDeque::new();
    for line in printed.filter(|line| !line.starts_with('<') && !line.trim().is_empty()) {
        if last.len() == MOST_MESSAGES {
            last.pop_front();
        }
        last.push_back(line);
    }
    let plain = |line: String| {
        ENTITIES.iter().fold(line.trim_end().to_owned(), |text, (from, to)| text.replace(from, to))
    };
    last.into_iter().map(plain).collect()
}
