//! Finds the dumps in a zip archive. Its content is theirs, joined in the archive's order.

use std::io::BufReader;

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::Stored;
use super::unpack::{Flaw, Member, Packing};
use crate::kind::Kind;
use crate::{Bundle, Error, WarningKind};

/// The entries to read, and a flaw for each one that looks like a dump but cannot be read.
pub(super) fn members(stored: &Stored) -> Result<(Vec<Member>, Vec<Flaw>), Error> {
    // A bundle that cannot be read must not pass for a plain archive.
    Bundle::around(stored.path())?;
    let not_bgv = |reason| Error::NotBgv { path: stored.path().to_owned(), reason };
    let broken = |error: ZipError| not_bgv(format!("a zip archive that cannot be read ({error})"));
    let mut archive = ZipArchive::new(BufReader::new(stored.reopen()?)).map_err(broken)?;
    let (mut members, mut flaws) = (Vec::new(), Vec::new());
    let has_bgv = archive.file_names().flatten().any(|name| Kind::claimed_by(&name).is_some());
    // So is an `.igv` file made. Whether that XML is IGV's, only its content tells.
    let claim = |name: &str| match has_bgv {
        true => Kind::claimed_by(name),
        false => name.to_lowercase().ends_with(".xml").then_some(Kind::GraphXml),
    };
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(broken)?;
        let name = String::from_utf8_lossy(entry.name_raw());
        let file_name = name.rsplit('/').next().unwrap_or_default();
        // macOS adds a `._` file of attributes for each real one.
        let kind = claim(file_name).filter(|_| !file_name.starts_with("._"));
        let Some(is_gzip) = kind.map(|kind| kind == Kind::Gzip) else { continue };
        let packing = match entry.compression() {
            _ if entry.encrypted() => Err("is encrypted"),
            CompressionMethod::STORE if is_gzip => Ok(Packing::Gzip),
            _ if is_gzip => Err("is compressed twice"),
            CompressionMethod::STORE => Ok(Packing::Stored { checksum: entry.crc32() }),
            CompressionMethod::DEFLATE => Ok(Packing::Deflated { checksum: entry.crc32() }),
            _ => Err("is not compressed with deflate"),
        };
        match packing {
            Ok(packing) => {
                let start = entry.data_start().unwrap_or_default();
                let bytes = start..start.saturating_add(entry.compressed_size());
                members.push(Member { bytes, packing });
            }
            Err(reason) => {
                let message = format!("the entry {name} {reason}; unpack the archive to read it");
                flaws.push(Flaw { kind: WarningKind::Damaged, offset: 0, message });
            }
        }
    }
    match flaws.first() {
        _ if !members.is_empty() => Ok((members, flaws)),
        Some(flaw) => Err(not_bgv(flaw.message.clone())),
        None => Err(not_bgv("a zip archive with no .bgv file in it, and no .xml file".to_owned())),
    }
}
