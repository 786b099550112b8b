// Serves the clients of the attach socket. Each sends one request, gets one answer, and is then disconnected.
// It waits for no single client, so one that is silent or reads slowly holds up nobody else.
#pragma once

namespace minispot {

class JavaThread;

// Returns once the socket has been shut down.
void serve_attach_socket(JavaThread& thread, int socket);

}  // namespace minispot
