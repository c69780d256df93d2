//! Random access to compressed content.
//!
//! Deflate can only be read forwards. So the first pass keeps a copy of the inflater at the start
//! of each chunk, about 4% of the chunk's size, and any chunk can later be unpacked by itself.
//! That takes miniz_oxide, since the state behind flate2's inflater cannot be copied.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use byteorder::{LittleEndian, ReadBytesExt};
use flate2::bufread::GzDecoder;
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

use super::stored::Handle;
use crate::{WarningKind, limits};

pub(super) const CHUNK_BYTES: usize = 1 << 20;
const READ_BYTES: usize = 64 << 10;

type File<'a> = BufReader<&'a mut dyn Handle>;

/// Something wrong with the container rather than with the BGV in it.
#[derive(Clone)]
pub(crate) struct Flaw {
    pub(crate) kind: WarningKind,
    pub(crate) offset: u64,
    pub(crate) message: String,
}

/// A stretch of the file that unpacks to a stretch of the content.
pub(super) struct Member {
    pub(super) bytes: Range<u64>,
    pub(super) packing: Packing,
}

#[derive(Clone, Copy)]
pub(super) enum Packing {
    /// One gzip stream, or several in a row.
    Gzip,
    Deflated {
        checksum: u32,
    },
    Stored {
        checksum: u32,
    },
}

impl Member {
    pub(super) fn gzip(bytes: Range<u64>) -> Self {
        Self { bytes, packing: Packing::Gzip }
    }
}

/// The members of a compressed file, and what has been learned by unpacking them.
pub(super) struct Packed {
    members: Vec<Member>,
    content_limit: u64,
    learned: Mutex<Learned>,
}

struct Learned {
    /// One for the start of each chunk, up to the first that has not been unpacked yet.
    checkpoints: Vec<Unpacker>,
    flaws: Vec<Flaw>,
}

impl Packed {
    pub(super) fn new(members: Vec<Member>, flaws: Vec<Flaw>, stored_bytes: u64) -> Self {
        let start = Unpacker::at_member(&members, 0);
        let content_limit =
            stored_bytes.saturating_mul(limits::EXPANSION).max(limits::FREE_EXPANSION_BYTES);
        let learned = Mutex::new(Learned { checkpoints: vec![start], flaws });
        Self { members, content_limit, learned }
    }

    pub(super) fn flaws(&self) -> Vec<Flaw> {
        self.learned().flaws.clone()
    }

    /// Fills `content` with a chunk, which is short at the end of the content and empty past it.
    /// Gives how far into the file that took.
    pub(super) fn read_chunk(
        &self,
        handle: &mut dyn Handle,
        wanted: usize,
        content: &mut Vec<u8>,
    ) -> io::Result<u64> {
        loop {
            let (chunk, mut unpacker) = {
                let checkpoints = &self.learned().checkpoints;
                let chunk = wanted.min(checkpoints.len() - 1);
                (chunk, checkpoints[chunk].clone())
            };
            if unpacker.member == self.members.len() {
                content.clear();
                return Ok(unpacker.stored_offset);
            }
            let flaws = self.unpack(&mut unpacker, handle, chunk, content)?;
            let stored_offset = unpacker.stored_offset;
            let mut learned = self.learned();
            if learned.checkpoints.len() == chunk + 1 {
                learned.checkpoints.push(unpacker);
                let room = limits::WARNINGS.saturating_sub(learned.flaws.len());
                learned.flaws.extend(flaws.into_iter().take(room));
            }
            if chunk == wanted {
                return Ok(stored_offset);
            }
        }
    }

    fn unpack(
        &self,
        unpacker: &mut Unpacker,
        handle: &mut dyn Handle,
        chunk: usize,
        content: &mut Vec<u8>,
    ) -> io::Result<Vec<Flaw>> {
        let start = chunk as u64 * CHUNK_BYTES as u64;
        if start >= self.content_limit {
            content.clear();
            *unpacker = Unpacker::at_member(&self.members, self.members.len());
            return Ok(vec![Flaw { kind: WarningKind::Damaged, offset: start, message: bomb() }]);
        }
        content.resize(CHUNK_BYTES, 0);
        let mut file = BufReader::with_capacity(READ_BYTES, handle);
        file.seek(SeekFrom::Start(unpacker.stored_offset))?;
        let (mut filled, mut flaws) = (0, Vec::new());
        while filled < CHUNK_BYTES
            && let Some(member) = self.members.get(unpacker.member)
        {
            let (written, step) = unpacker.step(member, &mut file, &mut content[filled..])?;
            filled += written;
            if let Step::Failed(kind, message) = step {
                let offset = start + filled as u64;
                flaws.push(Flaw { kind, offset, message: message.to_owned() });
            }
            if step != Step::More {
                *unpacker = Unpacker::at_member(&self.members, unpacker.member + 1);
                file.seek(SeekFrom::Start(unpacker.stored_offset))?;
            }
        }
        content.truncate(filled);
        unpacker.stored_offset = file.stream_position()?;
        Ok(flaws)
    }

    fn learned(&self) -> MutexGuard<'_, Learned> {
        self.learned.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn bomb() -> String {
    format!(
        "the file unpacks to more than the limit of {} times its size and {} MiB; \
         if it is a real dump, unpack it first",
        limits::EXPANSION,
        limits::FREE_EXPANSION_BYTES >> 20
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    More,
    MemberDone,
    Failed(WarningKind, &'static str),
}

const CUT_SHORT: Step = Step::Failed(WarningKind::CutShort, "the compressed data is cut short");
const CORRUPT: Step = Step::Failed(WarningKind::Damaged, "the compressed data is corrupt");
const WRONG_CHECKSUM: Step = Step::Failed(
    WarningKind::Damaged,
    "the compressed data does not match its checksum, so what came before this may be wrong",
);

/// All that is needed to go on unpacking from some point.
#[derive(Clone)]
struct Unpacker {
    member: usize,
    /// Where to read on. It is current only between chunks.
    stored_offset: u64,
    /// `None` before a deflate stream has begun.
    inflater: Option<Box<InflateState>>,
    checksum: crc32fast::Hasher,
}

impl Unpacker {
    fn at_member(members: &[Member], member: usize) -> Self {
        let stored_offset = members.get(member).map_or(0, |member| member.bytes.start);
        Self { member, stored_offset, inflater: None, checksum: crc32fast::Hasher::new() }
    }

    /// Unpacks some more, and says how many bytes that gave.
    fn step(
        &mut self,
        member: &Member,
        file: &mut File<'_>,
        out: &mut [u8],
    ) -> io::Result<(usize, Step)> {
        if let Packing::Stored { checksum } = member.packing {
            let left = member.bytes.end.saturating_sub(file.stream_position()?);
            let written = file.take(left).read(out)?;
            self.checksum.update(&out[..written]);
            return Ok((written, if written > 0 { Step::More } else { self.verify(checksum) }));
        }
        let Some(inflater) = &mut self.inflater else {
            return Ok((0, self.begin_stream(member, file)?));
        };
        let compressed = file.fill_buf()?;
        let at_end = compressed.is_empty();
        let result = inflate(inflater, compressed, out, MZFlush::None);
        file.consume(result.bytes_consumed);
        self.checksum.update(&out[..result.bytes_written]);
        let step = match result.status {
            Ok(MZStatus::StreamEnd) => self.end_stream(member, file)?,
            Ok(_) | Err(MZError::Buf) if result.bytes_consumed + result.bytes_written > 0 => {
                Step::More
            }
            _ if at_end => CUT_SHORT,
            _ => CORRUPT,
        };
        Ok((result.bytes_written, step))
    }

    fn begin_stream(&mut self, member: &Member, file: &mut File<'_>) -> io::Result<Step> {
        // Making a decoder reads the gzip header and no more.
        if matches!(member.packing, Packing::Gzip) && GzDecoder::new(&mut *file).header().is_none()
        {
            return Ok(if file.fill_buf()?.is_empty() { CUT_SHORT } else { CORRUPT });
        }
        self.inflater = Some(InflateState::new_boxed(DataFormat::Raw));
        Ok(Step::More)
    }

    fn end_stream(&mut self, member: &Member, file: &mut File<'_>) -> io::Result<Step> {
        self.inflater = None;
        if let Packing::Deflated { checksum } = member.packing {
            return Ok(self.verify(checksum));
        }
        let mut trailer_field = || file.read_u32::<LittleEndian>();
        let (Ok(checksum), Ok(_length)) = (trailer_field(), trailer_field()) else {
            return Ok(CUT_SHORT);
        };
        // Like gzip, take zeros after a stream for padding.
        let more = file.stream_position()? < member.bytes.end
            && file.fill_buf()?.first().is_some_and(|&byte| byte != 0);
        Ok(match self.verify(checksum) {
            Step::MemberDone if more => Step::More,
            step => step,
        })
    }

    fn verify(&mut self, expected: u32) -> Step {
        let found = std::mem::take(&mut self.checksum).finalize();
        if found == expected { Step::MemberDone } else { WRONG_CHECKSUM }
    }
}
