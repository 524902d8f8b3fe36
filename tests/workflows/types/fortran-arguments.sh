# The ways in which a Fortran argument is passed, at any optimisation.
# needs: gfortran
build() {
    printf 'subroutine fill(n, a, b, s)\n%s\n%s\n%s\ncharacter(*) :: s\n' "$2" "$3" "$4" > lib.f90
    printf 'a = n\nb = n\ns = "x"\nend\n' >> lib.f90
    CC=gfortran so "$1" "$level" lib.f90
}
for level in -O0 -O2; do
    build "old$level" 'integer :: n' 'real(4) :: a(n)' 'real :: b(:)'
    exits 0 symgate diff old-O0.so "old$level.so"
    says 'types of 1 of 1 export'
    says 'verdict: unchanged'

    build new 'integer, value :: n' 'real(4) :: a(n)' 'real :: b(:)'
    exits 1 symgate diff old-O0.so new.so
    says 'parameter 1 (n)'
    build new 'integer :: n' 'real(8) :: a(n)' 'real :: b(:)'
    exits 1 symgate diff old-O0.so new.so
    says 'parameter 2 (a)'
    for b in 'real :: b(n)' 'real :: b(:, :)' 'integer :: b(:)'; do
        build new 'integer :: n' 'real(4) :: a(n)' "$b"
        symgate dump old-O0.so -o old.yaml
        exits 1 symgate diff old.yaml new.so
        says descriptor
    done
done
