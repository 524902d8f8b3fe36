//! Streams in gzip, xz, zstd or bzip2, told apart by their magic numbers.

use std::io::{self, BufRead, Read};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

const XZ_MEMORY_KIB: u32 = 256 << 10;
/// conda's packages are written with a window of 128 MiB.
const ZSTD_WINDOW_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy)]
enum Compression {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
}

/// Whether the bytes start with the magic number of one of the four.
pub fn is_compressed(bytes: &[u8]) -> bool {
    compression_of(bytes).is_some()
}

/// A reader of the decompressed stream, or of the stream itself if it is not compressed.
pub fn decompress<'a>(mut packed: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    Ok(match compression_of(packed.fill_buf()?) {
        None => Box::new(packed),
        Some(Compression::Gzip) => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
        Some(Compression::Xz) => {
            let allow_multiple_streams = true;
            Box::new(lzma_rust2::XzReader::new_mem_limit(
                packed,
                allow_multiple_streams,
                XZ_MEMORY_KIB,
            ))
        }
        Some(Compression::Bzip2) => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
        Some(Compression::Zstd) => Box::new(ZstdFrames { current: Some(zstd_frame(packed)?) }),
    })
}

fn compression_of(bytes: &[u8]) -> Option<Compression> {
    match bytes {
        [0x1f, 0x8b, ..] => Some(Compression::Gzip),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Compression::Xz),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Compression::Zstd),
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', ..] => Some(Compression::Bzip2),
        _ => None,
    }
}

/// A zstd stream may have several frames, and the decoder stops after one.
struct ZstdFrames<R: BufRead> {
    /// `None` once a frame's header has failed to read.
    current: Option<StreamingDecoder<R, FrameDecoder>>,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.current {
            let length = frame.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let stated = frame.decoder.get_checksum_from_data();
            if stated.is_some() && stated != frame.decoder.get_calculated_checksum() {
                return Err(io::Error::other("its contents do not match their checksum"));
            }
            let is_last_frame = frame.get_mut().fill_buf()?.is_empty();
            if is_last_frame {
                break;
            }
            if let Some(finished) = self.current.take() {
                self.current = Some(zstd_frame(finished.into_inner())?);
            }
        }
        Ok(0)
    }
}

fn zstd_frame<R: Read>(packed: R) -> io::Result<StreamingDecoder<R, FrameDecoder>> {
    StreamingDecoder::new_with_max_window_size(packed, ZSTD_WINDOW_BYTES).map_err(io::Error::other)
}
