// The socket /tmp/.java_pidPID, through which the JDK's tools attach, and the thread that serves it.
//
// Neither exists until a tool asks: it makes the file .attach_pidPID in the VM's working folder or in /tmp, and sends
// SIGQUIT. Under -XX:+DisableAttachMechanism they never do.
#pragma once

namespace minispot {

class JavaThread;

// After a SIGQUIT. False if that did not come from a tool that needs the socket.
bool listen_if_asked(JavaThread& thread);
// False if there is one already, or may be none.
bool start_listener(JavaThread& thread);

// A killed VM that had this id may have left one, and tools would then never ask for a new one.
void remove_stale_socket();

}  // namespace minispot
