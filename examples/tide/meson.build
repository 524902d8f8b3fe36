project('tide', 'c', default_options: ['debug=true'])

script = meson.project_source_root() / 'tide.map'
tide = shared_library('tide', 'tide.c',
  include_directories: 'include',
  soversion: 2,
  link_args: '-Wl,--version-script=' + script,
  link_depends: script)

symgate = find_program('symgate', required: false)
if symgate.found()
  test('abi', symgate, args: ['check'], workdir: meson.project_source_root(), depends: tide)
endif
