//! Compresses the weights that are embedded in the executable. Most of them are near zero.

use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};

pub fn pack(bytes: &[u8]) -> Vec<u8> {
    all_of(DeflateEncoder::new(bytes, Compression::best()))
}

pub fn unpack(packed: &[u8]) -> Vec<u8> {
    all_of(DeflateDecoder::new(packed))
}

fn all_of(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).expect("the bytes are our own, and in memory");
    bytes
}
