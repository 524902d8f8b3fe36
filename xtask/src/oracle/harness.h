#include <stdarg.h>
#ifdef __cplusplus
#define EXPORT extern "C"
#define _Bool bool
#else
#define EXPORT
#endif
enum level { LOW, HIGH = 0x5b5b5b5b };
enum step { DOWN = -0x4d4d4d4d, UP = 1 };
/* The program has these. */
EXPORT void expect(int holds);
EXPORT void expect_integer(long long found, long long either, long long other);
EXPORT void expect_float(double found, double either, double other);
EXPORT void expect_aligned(const void *object, unsigned long alignment);
EXPORT void expect_zeros(const char *bytes, unsigned long size);
EXPORT void *allocate(unsigned long size, unsigned long alignment);
EXPORT void fill(void *object, unsigned long size);
EXPORT void scrub(void);
EXPORT unsigned long *size_in_program(int tag);
