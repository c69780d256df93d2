//! The one place that tells what kind of file something is.

pub(crate) const BGV_MAGIC: [u8; 4] = *b"BIGV";

/// What some bytes are, as far as their start shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    Bgv,
    Gzip,
    Zip,
    Xml,
    /// Too short to tell, as a file is that has only just been created.
    #[default]
    Undecided,
    Other,
}

const SIGNATURES: [(&[u8], Kind); 3] =
    [(&BGV_MAGIC, Kind::Bgv), (b"\x1f\x8b", Kind::Gzip), (b"PK", Kind::Zip)];

impl Kind {
    /// How many bytes settle whether something is a dump.
    pub(crate) const SIGNATURE_BYTES: usize = BGV_MAGIC.len();

    pub(crate) fn of(start: &[u8]) -> Self {
        let signed = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature));
        match signed {
            Some(&(_, kind)) => kind,
            None if BGV_MAGIC.starts_with(start) => Self::Undecided,
            None if start.trim_ascii_start().starts_with(b"<") => Self::Xml,
            None => Self::Other,
        }
    }

    /// What a name says that a dump is stored as. It stands in for content that is damaged, not
    /// yet written, or packed in an archive.
    pub(crate) fn claimed_by(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        [(".bgv", Self::Bgv), (".bgv.gz", Self::Gzip)]
            .into_iter()
            .find_map(|(ending, kind)| name.ends_with(ending).then_some(kind))
    }

    /// Whether it is a dump, or packing that may have one in it.
    pub(crate) fn may_hold_dump(self) -> bool {
        matches!(self, Self::Bgv | Self::Gzip | Self::Zip)
    }
}
