//! The bound on how much one package may unpack to, which stops a decompression bomb.

use std::cell::Cell;
use std::io::{self, Read};

/// Counts down the bytes of all the readers that it wraps, since archives may nest.
pub struct Meter {
    pub allowance: u64,
    bytes_left: Cell<u64>,
}

/// A reader that fails once its meter is spent.
pub struct Metered<'a, R> {
    inner: R,
    meter: &'a Meter,
}

impl Meter {
    pub fn new(allowance: u64) -> Self {
        Self { allowance, bytes_left: Cell::new(allowance) }
    }

    pub fn wrap<R: Read>(&self, inner: R) -> Metered<'_, R> {
        Metered { inner, meter: self }
    }

    pub fn is_spent(&self) -> bool {
        self.bytes_left.get() == 0
    }
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.meter.bytes_left.update(|left| left.saturating_sub(length as u64));
        if self.meter.is_spent() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(length)
    }
}
