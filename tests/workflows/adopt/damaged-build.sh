# A file of the build that cannot be read is named, and nothing is written.
refused() {
    exits 2 symgate init
    says "$1"
    test ! -e symgate.yaml
    test ! -e baselines
}
build f
mkdir build/meson-info
echo '{"/t/libt.so": "/usr/li' > build/meson-info/intro-installed.json
refused 'build/meson-info/intro-installed.json'
rm -r build/meson-info

touch build/CMakeCache.txt
echo 'file(INSTALL DESTINATION "include" FILES "/t" REGEX "[")' > build/cmake_install.cmake
refused 'build/cmake_install.cmake: cannot read the regular expression'
# Scripts that include each other are each read once.
echo "include(\"$PWD/build/cmake_install.cmake\")" > build/cmake_install.cmake
exits 0 symgate init
rm -r symgate.yaml baselines build/CMakeCache.txt

touch build/config.status
for level in $(seq 300); do echo "V$level = \$(V$((level + 1)))"; done > build/Makefile
echo "SUBDIRS = \$(V1)" >> build/Makefile
refused 'build/Makefile: the nesting of its variables is over the limit'
rm build/config.status build/Makefile

head -c 3000 build/libt.so > build/libcut.so
refused 'build/libcut.so: the file is cut or damaged'
