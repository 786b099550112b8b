#include <pthread.h>
#include <stdint.h>
#include <xmmintrin.h>

typedef int (*Unary)(int);

int apply(Unary function, int value) { return function(value) + 1; }

// Java declares ints, a byte and a float; C may leave anything in the rest of each register or slot.
typedef double (*Wide)(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, float);
double with_rubbish(Wide function, int index) {
  const int64_t rubbish = 0x5eadbeef00000000;
  return function(rubbish + index, rubbish + 0x77ff, 0, 0, 0, rubbish + 1, rubbish + index, rubbish + 0xffffffff, 0.5f);
}

typedef struct { Unary function; int sum; } Job;

static void* work(void* argument) {
  Job* job = argument;
  for (int i = 0; i < 100; i++) job->sum += job->function(i);
  return 0;
}

int on_threads(Unary function) {
  pthread_t threads[4];
  Job jobs[4];
  int sum = 0;
  for (int i = 0; i < 4; i++) {
    jobs[i] = (Job){function, 0};
    pthread_create(&threads[i], 0, work, &jobs[i]);
  }
  for (int i = 0; i < 4; i++) {
    pthread_join(threads[i], 0);
    sum += jobs[i].sum;
  }
  return sum;
}

// Java has to round to the nearest, and C gets its own mode back.
int rounding_up(Unary function) {
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  const int result = function(3);
  const int is_kept = _MM_GET_ROUNDING_MODE() == _MM_ROUND_UP;
  _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
  return result * 10 + is_kept;
}
