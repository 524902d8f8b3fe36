//! A small Rust `cdylib` with a C interface, which shows symgate at work.

/// C sees its fields, so their layout is part of the interface.
#[repr(C)]
pub struct Reading {
    pub minutes: i64,
    pub metres: f64,
}

/// C only holds pointers to it, so it may change freely.
#[derive(Default)]
pub struct Gauge {
    readings: Vec<Reading>,
}

#[no_mangle]
pub extern "C" fn gauge_new() -> Box<Gauge> {
    Box::default()
}

#[no_mangle]
pub extern "C" fn gauge_record(gauge: &mut Gauge, reading: Reading) {
    gauge.readings.push(reading);
}

#[no_mangle]
pub extern "C" fn gauge_highest(gauge: &Gauge) -> Option<&Reading> {
    gauge.readings.iter().max_by(|a, b| a.metres.total_cmp(&b.metres))
}

#[no_mangle]
pub extern "C" fn gauge_free(_gauge: Option<Box<Gauge>>) {}
