//! The one place that tells what kind of file something is.

use quick_xml::events::Event;

pub(crate) const BGV_MAGIC: [u8; 4] = *b"BIGV";

/// How many bytes tell one sort of text from another, and text from other data.
const TEXT_BYTES: usize = 1024;

/// How far declarations and comments may put off the first element of XML.
const PROLOGUE_BYTES: usize = 4096;

/// What some bytes are, as far as their start shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    Bgv,
    Gzip,
    Zip,
    /// IGV's XML.
    GraphXml,
    /// Any other XML.
    Xml,
    /// The XML into which `-XX:+LogVMOutput` puts what HotSpot prints.
    HotSpotLog,
    /// A `.cfg` file.
    ControlFlow,
    /// Any other text, which may have a trace or a profile in it.
    Text,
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
            None => Self::of_text(&start[..start.len().min(PROLOGUE_BYTES)]),
        }
    }

    fn of_text(whole: &[u8]) -> Self {
        let start = &whole[..whole.len().min(TEXT_BYTES)];
        let has = |word: &[u8]| memchr::memmem::find(start, word).is_some();
        match without_bom(start).trim_ascii_start() {
            [b'<', ..] if has(b"<hotspot_log") => Self::HotSpotLog,
            [b'<', ..] if root_element(whole).is_some_and(|it| it == b"graphDocument") => {
                Self::GraphXml
            }
            text if text.starts_with(b"<?xml") => Self::Xml,
            text if text.starts_with(b"begin_compilation") => Self::ControlFlow,
            _ if encoding_rs::Encoding::for_bom(start).is_some() || !has(b"\0") => Self::Text,
            _ => Self::Other,
        }
    }

    /// Whether it is text that a run may have printed.
    pub(crate) fn may_be_log(self) -> bool {
        matches!(self, Self::Text | Self::HotSpotLog)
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
        matches!(self, Self::Bgv | Self::GraphXml | Self::Gzip | Self::Zip)
    }
}

fn root_element(start: &[u8]) -> Option<Vec<u8>> {
    let mut reader = quick_xml::Reader::from_reader(start);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.name().0.to_vec()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}
