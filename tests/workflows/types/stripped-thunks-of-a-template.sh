# A template with two bases, which only the stripped library uses, gets a larger first base. `used`
# stands for a copy that gcc emits and then does not call.
# needs: g++
cat > w.cpp << 'END'
struct Tag { virtual ~Tag() {} long pad[PAD]; };
struct Extra { virtual ~Extra() {} };
template <class T> struct Wrapped : Tag, Extra {
    Wrapped() {}
    __attribute__((used, always_inline)) inline Wrapped(const Wrapped &o);
    virtual Tag *clone() const { return new Wrapped(*this); }
    T v{};
};
template <class T> Wrapped<T>::Wrapped(const Wrapped &o) : Tag(o), Extra(o), v(o.v) {}
void *job_new() { return new Wrapped<int>; }
END
CC=g++ so old -O2 -s -DPAD=1 w.cpp
CC=g++ so new -O2 -s -DPAD=2 w.cpp
exits 0 symgate diff old.so new.so
says inline-copy-removed
