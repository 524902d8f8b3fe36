# The libraries that `cargo xtask abi-diff` builds and checks.
format: 1
libraries:
  tide:
    path: target/examples/libtide.so
    baseline: baselines/{target}/tide.yaml
    api: examples/tide/include
  gauge:
    cargo: gauge
    baseline: baselines/{target}/gauge.yaml
  # The toolchain's own, against what GCC 5 exported. This baseline is never accepted anew.
  libgomp:
    path: target/examples/libgomp.so.1
    symbols-only: true
