//! The Debug Adapter Protocol's messages on a stream: headers, a blank line, and then JSON.

use std::io::{self, BufRead, Read};

use super::{MOST_HEADER_BYTES, MOST_HEADERS, MOST_MESSAGE_BYTES};

/// Why the next message of a stream cannot be found.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FramingError {
    /// What comes first is not a block of headers with a length.
    #[error("Expected a Content-Length header and a blank line")]
    Header,
    /// The length is past the limit.
    #[error("A message of {0} bytes is larger than the limit of {1}")]
    TooLarge(u64, usize),
    /// The stream failed, or ended inside a message.
    #[error("Cannot read a message: {0}")]
    Io(#[from] io::Error),
}

/// The body of the next Debug Adapter Protocol message, or `None` at the end of the stream.
///
/// An HTTP request is refused, so that a web page cannot post a message to the port.
pub(crate) fn read_message(input: &mut impl BufRead) -> Result<Option<Vec<u8>>, FramingError> {
    read_message_within(input, MOST_MESSAGE_BYTES)
}

pub(crate) fn read_message_within(
    input: &mut impl BufRead,
    most_bytes: usize,
) -> Result<Option<Vec<u8>>, FramingError> {
    let mut head = Vec::new();
    let length = loop {
        let room = (MOST_HEADER_BYTES - head.len()) as u64;
        if input.by_ref().take(room).read_until(b'\n', &mut head)? == 0 {
            return if head.is_empty() { Ok(None) } else { Err(FramingError::Header) };
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        match httparse::parse_headers(&head, &mut headers) {
            Ok(httparse::Status::Partial) => {}
            Ok(httparse::Status::Complete((_, headers))) => break content_length(headers),
            Err(_) => break None,
        }
    };
    let length = length.ok_or(FramingError::Header)?;
    if length > most_bytes as u64 {
        return Err(FramingError::TooLarge(length, most_bytes));
    }
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body)?;
    Ok(Some(body))
}

fn content_length(headers: &[httparse::Header<'_>]) -> Option<u64> {
    let header = headers.iter().find(|each| each.name.eq_ignore_ascii_case("Content-Length"))?;
    str::from_utf8(header.value).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Option<Vec<u8>>, FramingError> {
        read_message(&mut text.as_bytes())
    }

    #[test]
    fn messages_follow_one_another_whatever_other_headers_they_have() {
        let mut stream = "Content-Length: 2\r\n\r\n{}X: y\ncontent-length:1\n\n7".as_bytes();
        let bodies = [(); 3].map(|()| read_message(&mut stream).unwrap());
        assert_eq!(bodies, [Some(b"{}".to_vec()), Some(b"7".to_vec()), None]);
    }

    #[test]
    fn what_is_no_message_is_refused() {
        let endless = format!("X: {}", "y".repeat(MOST_HEADER_BYTES));
        let posted = "POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}";
        for bad in ["\r\n", "{}", "Content-Length: -1\r\n\r\n", "X: y\r\n", posted, &endless] {
            assert!(matches!(read(bad), Err(FramingError::Header)), "{bad:.50}");
        }
        let too_large = format!("Content-Length: {}\r\n\r\n", MOST_MESSAGE_BYTES + 1);
        assert!(matches!(read(&too_large), Err(FramingError::TooLarge(..))));
        assert!(matches!(read("Content-Length: 9\r\n\r\n{}"), Err(FramingError::Io(_))));
    }
}
