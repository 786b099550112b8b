// The instructions at which the interpreter asks the debugger, whichever thread runs them. Bytecode stays unwritten.
// Each may be set several times over, and is then to be cleared as often. Setting and clearing need the world stopped.
#pragma once

namespace minispot {

struct Field;
struct Method;
struct MethodBody;

// In the method's body, and in the earlier ones with the same code that frames may still run.
void set_breakpoint(Method& method, int bci);
void clear_breakpoint(Method& method, int bci);
bool has_breakpoint(const MethodBody& body, int bci);

// The caller keeps the field's class from being unloaded meanwhile.
void set_watchpoint(const Field& field);
void clear_watchpoint(const Field& field);
// By the name and type alone, so it needs no class to be loaded.
bool may_use_watched_field(const MethodBody& body, int bci);

// It has a breakpoint, or may use a watched field. So it is neither compiled nor inlined. Any thread may ask.
bool is_left_to_interpreter(const MethodBody& body);
// It is left to the interpreter, or an agent has changed it. So no intrinsic or kernel stands in for it.
bool is_tampered_with(const MethodBody& body);

}  // namespace minispot
