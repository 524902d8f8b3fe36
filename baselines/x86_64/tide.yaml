# symgate baseline. Review changes here; update it with `symgate accept`.
format: 2
library: libtide.so.2
target: x86_64
requires:
  libc.so.6: [GLIBC_2.2.5]
nodes:
  TIDE_2.0: {}
  TIDE_2.1: {parents: [TIDE_2.0]}
symbols:
  tide_close@@TIDE_2.0: "fn(tide: *struct tide)"
  tide_height@@TIDE_2.0: "fn(tide: *const struct tide, minutes: long) -> double"
  tide_open@TIDE_2.0: "fn(port: *const char) -> *struct tide"
  tide_ports@@TIDE_2.0: {kind: object, size: 16, type: "[*const char; 2]", writable: false}
  tide_next_high@@TIDE_2.1: "fn(tide: *const struct tide, minutes: long) -> long"
  tide_open@@TIDE_2.1: "fn(port: *const char, options: *const struct tide_options) -> *struct tide"
constants: {}
types:
  enum tide_unit:
    size: 4
    values:
      TIDE_METRES: 0
      TIDE_FEET: 1
  struct tide: opaque
  struct tide_options:
    size: 32
    members:
      - {offset: 0, name: unit, type: enum tide_unit}
      - {offset: 8, name: mean_level, type: double}
      - {offset: 16, name: reserved, type: "[int; 4]"}
# end of baseline
