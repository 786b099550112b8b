#include "tooling/attach/listener.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cstring>
#include <functional>
#include <optional>
#include <thread>

#include "base/descriptor_owner.h"
#include "base/passing_files.h"
#include "base/warning.h"
#include "jdk/service_thread.h"
#include "runtime/exceptions.h"
#include "runtime/threads/clock.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/safepoint.h"
#include "tooling/attach/request.h"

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

constexpr size_t kMostClients = 32;
constexpr int64_t kMillisecondsForRequest = 10'000;
constexpr int kMillisecondsBetweenLooks = 1'000;

class AttachClient {
 public:
  explicit AttachClient(DescriptorOwner socket) : socket_(std::move(socket)) {}

  pollfd interest() const { return {socket_.get(), static_cast<short>(answer_ ? POLLOUT : POLLIN), 0}; }
  bool is_done() const { return !socket_; }

  // Goes as far as it can without waiting.
  void advance(JavaThread& thread, bool is_ready, int64_t time_of_poll) {
    if (is_ready && !answer_) receive(thread);
    if (is_ready && answer_) send_answer();
    if (!is_ready && !answer_ && time_of_poll > deadline_) disconnect();
  }

 private:
  void disconnect() { socket_.reset(); }

  void receive(JavaThread& thread) {
    char bytes[4 * kKiB];
    const ssize_t count = recv(socket_.get(), bytes, sizeof(bytes), 0);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (count <= 0) return disconnect();
    received_.append(bytes, count);
    const AttachRequest request = parse_attach_request(received_);
    if (request.state == AttachRequest::State::Malformed) return disconnect();
    if (request.state != AttachRequest::State::Incomplete) answer_ = answer_attach_request(thread, request);
  }

  void send_answer() {
    const ssize_t count = send(socket_.get(), answer_->data() + sent_, answer_->size() - sent_, MSG_NOSIGNAL);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
    sent_ += std::max<ssize_t>(count, 0);
    if (count < 0 || sent_ == answer_->size()) disconnect();
  }

  DescriptorOwner socket_;
  Deadline deadline_ = deadline_after_milliseconds(kMillisecondsForRequest);
  std::string received_;
  std::optional<std::string> answer_;
  size_t sent_ = 0;
};

// Root could act as the VM's user anyway.
bool is_own_user(int socket) {
  ucred peer = {};
  socklen_t size = sizeof(peer);
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return false;
  return peer.uid == 0 || (peer.uid == geteuid() && peer.gid == getegid());
}

void accept_client(JavaThread& thread, int socket, std::vector<AttachClient>& clients) {
  DescriptorOwner accepted(accept4(socket, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (!accepted) {
    // With no descriptor to spare the client stays in the queue, and asking again at once would spin.
    const SafeScope safe(thread);
    return std::this_thread::sleep_for(std::chrono::milliseconds(kMillisecondsBetweenLooks));
  }
  if (!is_own_user(accepted.get())) return;
  if (clients.size() == kMostClients) clients.erase(clients.begin());
  clients.emplace_back(std::move(accepted));
}

// Each client sends one request, gets one answer, and is then disconnected. It waits for no single client, so one that
// is silent or reads slowly holds up nobody else. Returns once the socket has been shut down.
void serve_attach_socket(JavaThread& thread, int socket) {
  std::vector<AttachClient> clients;
  while (true) {
    std::vector<pollfd> watched;
    for (const AttachClient& client : clients) watched.push_back(client.interest());
    watched.push_back({socket, POLLIN, 0});
    {
      const SafeScope safe(thread);
      poll(watched.data(), watched.size(), clients.empty() ? -1 : kMillisecondsBetweenLooks);
    }
    const int64_t now = monotonic_nanoseconds();  // One client's command may take long.
    for (size_t i = 0; i < clients.size(); i++) clients[i].advance(thread, watched[i].revents != 0, now);
    std::erase_if(clients, std::mem_fn(&AttachClient::is_done));
    if ((watched.back().revents & ~POLLIN) != 0) return;
    if (watched.back().revents != 0) accept_client(thread, socket, clients);
  }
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
