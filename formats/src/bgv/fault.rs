//! Why reading stopped, before it is known whether that makes a warning or an error.

use std::io;

/// Boxed, so that results stay small on the hot path.
pub(crate) type Parsed<T> = Result<T, Box<Fault>>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("the file ends too soon")]
    End,
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("cancelled")]
    Cancelled,
}

#[cold]
pub(crate) fn malformed<T>(reason: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Fault::Malformed(reason.into())))
}

#[cold]
pub(crate) fn unknown_tag<T>(what: &str, tag: u8) -> Parsed<T> {
    malformed(format!("{tag} is not a tag for {what}"))
}

#[cold]
pub(crate) fn nested_too_deeply<T>() -> Parsed<T> {
    malformed(format!("values are nested more than the limit of {} deep", crate::limits::NESTING))
}
