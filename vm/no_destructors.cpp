// No global or thread-local of the VM is ever destroyed. Daemons and compilers still use them while the process exits,
// and a thread may call the VM from the destructor of a pthread key. The linker sends C++'s requests here (`--wrap`).
//
// So a thread-local must own no memory. State of that kind belongs in JavaThread.

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) { return 0; }
extern "C" int __wrap___cxa_thread_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) {
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier)
