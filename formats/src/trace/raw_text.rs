//! Searching a trace's text, and taking off what a terminal or HotSpot's log has put on it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// A search for whichever of some texts comes first.
pub(crate) fn any_of(texts: &[&str]) -> Regex {
    let escaped: Vec<_> = texts.iter().map(|text| regex::escape(text)).collect();
    Regex::new(&escaped.join("|")).expect("escaped text is a pattern")
}

pub(crate) fn without_colours(text: &str) -> Cow<'_, str> {
    static CODE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-?]*[ -/]*[@-~]").expect("the pattern is fixed"));
    if text.contains('\x1b') { CODE.replace_all(text, "") } else { text.into() }
}

/// HotSpot writes only these five entities.
pub(crate) fn unescaped(text: &str) -> String {
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&apos;", "'"), ("&quot;", "\""), ("&amp;", "&")];
    entities.iter().fold(text.to_owned(), |text, (entity, sign)| text.replace(entity, sign))
}
