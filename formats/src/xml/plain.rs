//! Finds the end of content that is only tags and text, at several times the parser's speed. Most of
//! a file is the properties of nodes, which an index passes over.

/// Deeper content is left to the parser, which knows the limit.
const MOST_DEPTH: usize = 4;

/// How many bytes come before the end tag of the element that they are in. It is `None` if that tag
/// is not among them, or if anything on the way is more than plain, well-nested tags.
pub(super) fn length_of_content(bytes: &[u8]) -> Option<usize> {
    let (mut open, mut depth, mut rest) = ([&bytes[..0]; MOST_DEPTH], 0, bytes);
    loop {
        rest = &rest[rest.iter().position(|&byte| byte == b'<')? + 1..];
        if let Some(name) = rest.strip_prefix(b"/") {
            if depth == 0 {
                return Some(bytes.len() - rest.len() - 1);
            }
            depth -= 1;
            let after = name.get(open[depth].len()..)?.strip_prefix(b">")?;
            rest = open[depth].iter().zip(name).all(|(a, b)| a == b).then_some(after)?;
            continue;
        }
        let (name, after) =
            rest.split_at(rest.iter().position(|byte| !byte.is_ascii_alphabetic())?);
        if name.is_empty() || !matches!(after[0], b' ' | b'>') {
            return None;
        }
        let end = end_of_tag(after)?;
        if !after[..end].ends_with(b"/") {
            *open.get_mut(depth)? = name;
            depth += 1;
        }
        rest = &after[end + 1..];
    }
}

/// The place of the first `>` that is in no quotes.
fn end_of_tag(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        match *bytes.get(at)? {
            b'>' => return Some(at),
            quote @ (b'\'' | b'"') => {
                at += bytes[at + 1..].iter().position(|&byte| byte == quote)? + 2
            }
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_content_is_passed_over() {
        for content in ["", "text &amp; more", "<a><p n='>' m=\"'\">x</p><e f='1'/></a>\n"] {
            assert_eq!(
                length_of_content(format!("{content}</node><a>").as_bytes()),
                Some(content.len())
            );
        }
        let deep = "<a>".repeat(5) + &"</a>".repeat(5);
        for content in [
            "<a></b>",
            "<a></ab>",
            "<!-- </a> -->",
            "<![CDATA[</a>]]>",
            "<?x?>",
            "<a n='",
            "<a>",
            &deep,
        ] {
            assert_eq!(
                length_of_content(format!("{content}</node>").as_bytes()),
                None,
                "{content}"
            );
        }
    }
}
