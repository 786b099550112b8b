#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct { int32_t a; float b; } Small;      // one general register
typedef struct { int64_t a, b; } Longs;            // two
typedef struct { double a, b; } Doubles;           // two vector registers
typedef struct { double a; int64_t b; } Mixed;     // one of each
typedef struct { float a, b, c; } Floats;          // the second is half full
typedef struct { int8_t bytes[7]; } Odd;
typedef struct { int64_t values[5]; } Large;       // in memory

Small next_small(Small s) { return (Small){s.a + 1, s.b * 2}; }
Longs next_longs(Longs s) { return (Longs){s.b, s.a + 1}; }
Doubles next_doubles(Doubles s) { return (Doubles){s.b, s.a * 2}; }
Mixed next_mixed(Mixed s) { return (Mixed){s.a * 2, s.b + 1}; }
Floats next_floats(Floats s) { return (Floats){s.c, s.a, s.b * 2}; }
Odd next_odd(Odd s) { s.bytes[6] += s.bytes[0]; return s; }
Large next_large(Large s) { s.values[4] += s.values[0]; return s; }

// Each passes the struct to Java, and its result back.
#define RELAY(Type, name) Type relay_##name(Type (*next)(Type), Type s) { return next(next_##name(s)); }
RELAY(Small, small) RELAY(Longs, longs) RELAY(Doubles, doubles) RELAY(Mixed, mixed)
RELAY(Floats, floats) RELAY(Odd, odd) RELAY(Large, large)

// Only one general register is left for the struct, so it goes on the stack and `last` takes that.
int64_t crowded(int a, int b, int c, int d, int e, Longs s, int last) { return a + b + c + d + e + s.a * 100 + s.b * 1000 + last * 10000; }

double many(int8_t a, double b, int16_t c, float d, int e, double f, int64_t g, double h, uint16_t i, double j, bool k, double l,
            int m, double n, int8_t o, double p, int64_t q, float r, int16_t s, double t) {
  double values[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t}, sum = 0;
  for (int x = 0; x < 20; x++) sum += values[x] * (x + 1);
  return sum;
}

// Java declares narrower results, so the rest of the register is rubbish to it.
int64_t same_bits(int64_t bits) { return bits; }

double add_pairs(int count, ...) {
  va_list list;
  va_start(list, count);
  double sum = 0;
  for (int i = 0; i < count; i++) {
    sum = sum * 2 + va_arg(list, int);
    sum += va_arg(list, double);
  }
  va_end(list);
  return sum;
}

Doubles fail_with(int code) {
  errno = code;
  return (Doubles){code, -code};
}
