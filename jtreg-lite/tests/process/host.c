// A program with habits of its own that embeds the VM on its first thread, and exits without destroying it.
#include <jni.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static char* page;

static void open_page(int number, siginfo_t* info, void* context) {
  if (info->si_addr != page) _exit(9);
  mprotect(page, 4096, PROT_READ | PROT_WRITE);
}

static void note_broken_pipe(int number) { dprintf(STDOUT_FILENO, "the host got SIGPIPE\n"); }

// It runs after any handler of the VM's, while the daemons go on.
static void linger(void) { usleep(200 * 1000); }

int main(int argc, char** argv) {
  page = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const struct sigaction action = {.sa_sigaction = open_page, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, NULL);
  signal(SIGPIPE, note_broken_pipe);
  atexit(linger);

  JavaVM* vm;
  JNIEnv* env;
  JavaVMOption options[] = {{argv[1]}, {"-Xbatch"}};
  JavaVMInitArgs arguments = {JNI_VERSION_10, 2, options};
  if (JNI_CreateJavaVM(&vm, (void**)&env, &arguments) != JNI_OK) return 2;
  jclass guest = (*env)->FindClass(env, "HostProcess");
  (*env)->CallStaticVoidMethod(env, guest, (*env)->GetStaticMethodID(env, guest, "asGuest", "()V"));

  *(volatile char*)page = 1;
  raise(SIGPIPE);
  dprintf(STDOUT_FILENO, "the host's own fault was handled\n");
  return 4;
}
