#include <errno.h>
#include <stdint.h>

// The last two pointers are on the stack.
int64_t add_all(int32_t* sum, int count, const int8_t* a, const int16_t* b, const double* c, int code, const int32_t* d, const int64_t* e) {
  int64_t total = 0;
  for (int i = 0; i < count; i++) total += sum[i] = a[i] + b[i] + (int)c[i] + d[i] + e[i];
  errno = code;
  return total;
}
