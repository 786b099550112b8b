#include "tooling/attach/listener.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cstring>

#include "base/descriptor_owner.h"
#include "base/passing_files.h"
#include "base/warning.h"
#include "jdk/service_thread.h"
#include "runtime/exceptions.h"
#include "runtime/threads/safepoint.h"
#include "tooling/attach/server.h"

namespace minispot {
namespace {

VmMutex listener_mutex;
int listening_socket = -1;
bool is_listener_starting = false;
VmCondition listener_started;

std::string socket_path() { return fmt::format("/tmp/.java_pid{}", getpid()); }

bool is_own_file(const std::string& path) {
  struct stat status = {};
  return lstat(path.c_str(), &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0);
}

// A tool connects as soon as it sees the name, so the socket gets that only when it is ready.
DescriptorOwner open_attach_socket() {
  constexpr int kBacklog = 16;
  const std::string path = socket_path();
  sockaddr_un draft = {.sun_family = AF_UNIX, .sun_path = {}};
  (path + ".tmp").copy(draft.sun_path, sizeof(draft.sun_path) - 1);
  DescriptorOwner listener(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const bool is_made = create_passing_file(path, [&] {
    unlink(draft.sun_path);
    // Its file takes this mode at the start, and a tool refuses one whose group is the folder's.
    const bool is_ready = listener && fchmod(listener.get(), S_IRUSR | S_IWUSR) == 0 &&
                          bind(listener.get(), reinterpret_cast<sockaddr*>(&draft), sizeof(draft)) == 0 &&
                          lchown(draft.sun_path, geteuid(), getegid()) == 0 && listen(listener.get(), kBacklog) == 0 &&
                          rename(draft.sun_path, path.c_str()) == 0;
    if (!is_ready) warn("tools cannot attach, since {} cannot be made: {}", path, std::strerror(errno));
    unlink(draft.sun_path);
    return is_ready;
  });
  return is_made ? std::move(listener) : DescriptorOwner();
}

// The thread makes the socket, so there is never one that nobody serves.
void run_listener(JavaThread& thread) {
  std::unique_lock lock(listener_mutex);
  const DescriptorOwner socket = open_attach_socket();
  listening_socket = socket.get();
  is_listener_starting = false;
  listener_started.notify_all();
  lock.unlock();
  while (socket) {
    try {
      return serve_attach_socket(thread, socket.get());
    } catch (const JavaException&) {
      take_pending_exception(thread);  // A lack of native memory, which has cost the present clients their answers.
    }
  }
}

// Something that tidies /tmp may have removed the name.
bool is_listening() { return listening_socket >= 0 && is_own_file(socket_path()); }

}  // namespace

bool listen_if_asked(JavaThread& thread) {
  const std::string trigger = fmt::format(".attach_pid{}", getpid());
  return (is_own_file(trigger) || is_own_file("/tmp/" + trigger)) && start_listener(thread);
}

bool start_listener(JavaThread& thread) {
  if (flags.DisableAttachMechanism) return false;
  std::unique_lock lock(listener_mutex);
  if (is_listener_starting || is_listening()) return false;
  if (listening_socket >= 0) shutdown(std::exchange(listening_socket, -1), SHUT_RDWR);  // Its thread then ends.
  start_service_thread(thread, "Attach Listener", run_listener);
  is_listener_starting = true;
  listener_started.wait(lock, [] { return !is_listener_starting; });
  return true;
}

void remove_stale_socket() {
  const std::lock_guard lock(listener_mutex);
  if (listening_socket < 0) unlink(socket_path().c_str());
}

}  // namespace minispot
