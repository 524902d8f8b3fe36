# symgate baseline. Review changes here; update it with `symgate accept`.
format: 1
named-by: file-name
target: x86_64
requires:
  ld-linux-x86-64.so.2: [GLIBC_2.3]
  libc.so.6: [GLIBC_2.2.5, GLIBC_2.3, GLIBC_2.14, GLIBC_2.18, GLIBC_2.28, GLIBC_2.30, GLIBC_2.33, GLIBC_2.34]
  libgcc_s.so.1: [GCC_3.0, GCC_3.3, GCC_4.2.0]
symbols:
  gauge_free: "fn(_gauge: *struct gauge::Gauge)"
  gauge_highest: "fn(gauge: *const struct gauge::Gauge) -> *const struct gauge::Reading"
  gauge_new: "fn() -> *struct gauge::Gauge"
  gauge_record: "fn(gauge: *struct gauge::Gauge, reading: struct gauge::Reading)"
types:
  "struct gauge::Gauge": opaque
  "struct gauge::Reading":
    size: 16
    members:
      - {offset: 0, name: minutes, type: i64}
      - {offset: 8, name: metres, type: f64}
# end of baseline
