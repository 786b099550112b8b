// The native half of NativeNeighbours: what libraries do to the process that they share with the VM.
#define _GNU_SOURCE
#include <fenv.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xmmintrin.h>

enum Habit { kBlocksSignals, kFlushesToZero, kRoundsUp, kTraps, kDetachesInDestructor };

static JavaVM* vm;
static jclass callbacks;
static pthread_key_t key;

static void call(JNIEnv* env, const char* name) {
  (*env)->CallStaticVoidMethod(env, callbacks, (*env)->GetStaticMethodID(env, callbacks, name, "()V"));
}

static void take_up(enum Habit habit) {
  sigset_t all;
  sigfillset(&all);
  if (habit == kBlocksSignals) pthread_sigmask(SIG_BLOCK, &all, NULL);
  if (habit == kFlushesToZero) _mm_setcsr(_mm_getcsr() | 0x8040);
  if (habit == kRoundsUp) fesetround(FE_UPWARD);
  if (habit == kTraps) feenableexcept(FE_DIVBYZERO | FE_INVALID);
}

static void at_thread_exit(void* env) {
  call(env, "compute");
  (*vm)->DetachCurrentThread(vm);
}

static void* work(void* argument) {
  const enum Habit habit = (enum Habit)(long)argument;
  JNIEnv* env;
  if (habit == kBlocksSignals) take_up(habit);
  (*vm)->AttachCurrentThread(vm, (void**)&env, NULL);
  if (habit != kBlocksSignals) take_up(habit);
  const unsigned mode = _mm_getcsr() >> 6;
  call(env, habit == kBlocksSignals ? "dereference" : "compute");
  if (habit == kDetachesInDestructor) {
    pthread_key_create(&key, at_thread_exit);
    pthread_setspecific(key, env);
    return NULL;
  }
  const int keeps_mode = _mm_getcsr() >> 6 == mode;
  fesetenv(FE_DFL_ENV);
  (*vm)->DetachCurrentThread(vm);
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  dprintf(STDOUT_FILENO, "keeps its float mode %d, blocks SEGV %d\n", keeps_mode, sigismember(&mask, SIGSEGV));
  return NULL;
}

JNIEXPORT void Java_NativeNeighbours_onWorker(JNIEnv* env, jclass klass, jint habit) {
  (*env)->GetJavaVM(env, &vm);
  callbacks = (*env)->NewGlobalRef(env, klass);
  pthread_t worker;
  pthread_create(&worker, NULL, work, (void*)(long)habit);
  pthread_join(worker, NULL);
}

JNIEXPORT void Java_NativeNeighbours_takeUp(JNIEnv* env, jclass klass, jint habit) { take_up(habit); }

static void on_fault(int number) {
  dprintf(STDOUT_FILENO, "the library's handler got signal %d\n", number);
  _exit(70);
}

JNIEXPORT void Java_NativeNeighbours_handleFaults(JNIEnv* env, jclass klass) {
  const struct sigaction action = {.sa_handler = on_fault};
  sigaction(SIGSEGV, &action, NULL);
}

JNIEXPORT void Java_NativeNeighbours_write(JNIEnv* env, jclass klass, jlong address) { *(volatile int*)address = 1; }

static void say_goodbye(void) { printf("atexit ran, and its buffer was flushed\n"); }

JNIEXPORT void Java_NativeNeighbours_atExit(JNIEnv* env, jclass klass) { atexit(say_goodbye); }

JNIEXPORT void Java_NativeNeighbours_lockInput(JNIEnv* env, jclass klass) { flockfile(stdin); }

JNIEXPORT jlong Java_NativeNeighbours_descend(JNIEnv* env, jclass klass, jlong depth) {
  volatile char frame[512] = {1};
  return depth == 0 ? 0 : Java_NativeNeighbours_descend(env, klass, depth - 1) + frame[0];
}
