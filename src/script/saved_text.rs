//! A script's bytes as text that gives back the same bytes, whatever encoding its comments have.

use std::ops::RangeInclusive;

/// A byte that is no UTF-8 is held as one of these characters for private use.
const STAND_INS: RangeInclusive<char> = '\u{10ff80}'..='\u{10ffff}';
const FIRST_STAND_IN: u32 = 0x10ff00;

/// `None` for UTF-16, which no linker reads, and for a text that has such a character itself.
pub fn of_bytes(bytes: &[u8]) -> Option<String> {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        if chunk.valid().contains(|c| c == '\0' || STAND_INS.contains(&c)) {
            return None;
        }
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            text.push(char::from_u32(FIRST_STAND_IN + u32::from(byte))?);
        }
    }
    Some(text)
}

pub fn to_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        if STAND_INS.contains(&character) {
            bytes.push((u32::from(character) - FIRST_STAND_IN) as u8);
        } else {
            bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
    bytes
}
