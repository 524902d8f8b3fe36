# `init` without arguments takes from a release build of Meson what that installs.
# needs: meson ninja
sources
printf '#ifndef T_WIDE\n#error narrow\n#endif\n' >> src/t.h
cat > meson.build << 'END'
project('t', 'c')
t = shared_library('t', 'src/t.c', version: '1.2.3', install: true, c_args: ['-DT_WIDE', '-DT_OWN'],
  link_args: '-Wl,--version-script=' + meson.project_source_root() / 'src/t.map')
shared_library('fake', 'tests/fake.c')
install_headers('src/t.h')
import('pkgconfig').generate(t, extra_cflags: '-DT_WIDE')
END
meson setup --buildtype=release release
meson setup debug
meson compile -C release
meson compile -C debug
exits 2 symgate init
says 'several builds: debug, release'
test ! -e symgate.yaml
(cd release || exit; exits 2 symgate init; says 'this is a build folder')
exits 0 symgate init --build-dir release
says 'library: release/libt.so'
says 'headers: src/t.h, which the build installs'
grep -x 'cflags: "-DT_WIDE"' symgate.yaml
guards meson compile -C release
