//! Java's names of classes, as people say them.

/// Shortens every `some.package.Class` in the text to `Class`.
pub(super) fn without_packages(text: &str) -> String {
    let in_name = |letter: char| letter.is_alphanumeric() || "._$".contains(letter);
    let mut short = String::with_capacity(text.len());
    for word in text.split_inclusive(|letter| !in_name(letter)) {
        let mut rest = word;
        while let Some((package, after)) = rest.split_once('.')
            && package.starts_with(|letter: char| letter.is_ascii_lowercase())
        {
            rest = after;
        }
        short.push_str(if rest.starts_with(char::is_uppercase) { rest } else { word });
    }
    short
}

/// The items of an array, as `[1, 2]`.
pub(super) fn items<T: std::str::FromStr>(array: &str) -> Option<Vec<T>> {
    let inner = array.strip_prefix('[')?.strip_suffix(']')?;
    inner.split_terminator(", ").map(|item| item.parse().ok()).collect()
}
