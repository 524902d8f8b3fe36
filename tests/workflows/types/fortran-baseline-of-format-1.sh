# A baseline of format 1 has no array descriptors. The same library still passes against it.
# needs: gfortran
cat > m.f90 <<'END'
module m
  type t
    sequence
    integer :: n
    real, pointer :: p(:)
  end type
contains
  subroutine s(any, object)
    real :: any(..)
    type(t) :: object
    object%n = rank(any)
  end subroutine
end module
END
CC=gfortran so built m.f90
cat > old.yaml <<'END'
format: 1
target: x86_64
symbols:
  __m_MOD_s: "fn(any: `real(kind=4)`, object: struct t)"
types:
  "integer(kind=4)": {scalar: signed, size: 4}
  "real(kind=4)": {scalar: float, size: 4}
  struct t:
    size: 72
    members:
      - {offset: 0, name: n, type: "`integer(kind=4)`"}
      - {offset: 8, name: p, type: "?"}
END
exits 0 symgate diff old.yaml built.so
lacks ' changed '
