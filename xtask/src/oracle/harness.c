#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include "lib.h"

#define GUARD 0x3c
static unsigned char arena[1 << 15] __attribute__((aligned(256))), is_taken[sizeof arena];
static unsigned long used, sizes[1000];
static int padding;

void expect(int holds) { if (!holds) _exit(1); }
void expect_integer(long long found, long long a, long long b) { expect(found == a || found == b); }
void expect_float(double found, double a, double b) { expect(found == a || found == b); }
void expect_aligned(const void *object, unsigned long alignment) {
    expect((unsigned long)object % alignment == 0);
}
void expect_zeros(const char *bytes, unsigned long size) {
    for (unsigned long i = 0; i < size; i++) expect(bytes[i] == 0);
}
void fill(void *object, unsigned long size) { memset(object, padding, size); }
unsigned long *size_in_program(int tag) { return &sizes[tag]; }

/* An object is aligned no better than it has to be, and has guard bytes around it. */
void *allocate(unsigned long size, unsigned long alignment) {
    unsigned long start = (used + 255) / 128 * 128 + alignment;
    used = start + size;
    memset(is_taken + start, 1, size);
    fill(arena + start, size);
    return arena + start;
}

/* Leaves junk in the registers for arguments and on the stack, so that no value arrives by luck. */
static void nothing(void) {}
typedef void junk(long, long, long, long, long, long, long, long, double, double, double, double,
                  double, double, double, double, double, double, double, double, double);
static junk *volatile take_junk = (junk *)nothing;
static void scrub_now(void) {
    volatile long stack[48];
    for (int i = 0; i < 48; i++) stack[i] = 0x51515151;
    take_junk(21, 22, 23, 24, 25, 26, 27, 28, .1, .2, .3, .4, .6, .7, .8, .9, 1.1, 1.2, 1.3, 1.4, 1.6);
}
static void (*volatile scrub_unseen)(void) = scrub_now;
void scrub(void) { scrub_unseen(); }

/* Nine rounds overflow the x87 stack, if each leaves a result on it. */
static void run_rounds(void (*run)(void)) {
    static const int paddings[] = { 0, 0xff, 0x5a };
    memset(arena, GUARD, sizeof arena);
    for (int round = 0; round < 9; round++) {
        padding = paddings[round % 3];
        used = 0;
        run();
    }
    for (unsigned long i = 0; i < used + 256; i++) expect(is_taken[i] || arena[i] == GUARD);
    volatile double two = 2;
    expect(two * two == 4);
}

/* Each interface has a process of its own, since a broken one may damage anything. */
static void report(void (*run)(void)) {
    int status = 1;
    if (fork() == 0) {
        close(2);
        alarm(4);
        run_rounds(run);
        _exit(0);
    }
    wait(&status);
    puts(status == 0 ? "works" : "broken");
}
