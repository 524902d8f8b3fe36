# Two variables of a COMMON block swap places.
# needs: gfortran
build() {
    printf 'subroutine init\ninteger a, b\ncommon /cfg/ %s\na = 1\nb = 2\nend\n' "$2" > lib.f90
    CC=gfortran so "$1" lib.f90
}
build old 'a, b'
build new 'b, a'
printf 'integer a, b\ncommon /cfg/ a, b\ncall init\nif (a /= 1) stop 1\nend\n' > app.f90
gfortran app.f90 old.so -o app
export LD_LIBRARY_PATH=.
cp old.so libt.so.1
./app
cp new.so libt.so.1
misbehaves ./app
symgate dump old.so -o old.yaml
exits 1 symgate diff old.yaml new.so
says 'struct common /cfg/ changed layout'
