// The natives of the DiagnosticCommand bean, which makes an operation of each command.
#include "jdk/java_objects.h"
#include "jdk/vm_natives.h"
#include "runtime/calls.h"
#include "runtime/classes/strings.h"
#include "tooling/commands/command_table.h"

namespace minispot {
namespace {

Handle<Object> text_or_null(JavaThread& thread, HandleScope& scope, std::string_view text) {
  return scope.keep(text.empty() ? nullptr : new_string(thread, text));
}

Object* new_parameter_list(JavaThread& thread, const Command& command) {
  Class& info_class = jdk_class(thread, "com/sun/management/internal/DiagnosticCommandArgumentInfo");
  int32_t next_position = 0;
  RefArray* infos = map_to_array(thread, info_class, command.parameters, [&](const CommandParameter& parameter) {
    HandleScope scope(thread);
    const Handle<Object> name = text_or_null(thread, scope, parameter.name);
    const Handle<Object> meaning = text_or_null(thread, scope, parameter.meaning);
    const Handle<Object> type = text_or_null(thread, scope, type_name_of(parameter));
    const Handle<Object> initial = text_or_null(thread, scope, default_value_of(parameter));
    const bool is_option = parameter.form == CommandParameter::kOption;
    constexpr bool kMayRepeat = false;
    return construct(thread, info_class,
                     "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZZZI)V",
                     {name, meaning, type, initial, parameter.form == CommandParameter::kRequired, is_option,
                      kMayRepeat, is_option ? -1 : next_position++});
  });
  HandleScope scope(thread);
  const Handle<Object> kept = scope.keep(infos);
  Class& arrays = jdk_class(thread, "java/util/Arrays");
  return call_static(thread, arrays, "asList", "([Ljava/lang/Object;)Ljava/util/List;", {kept}).as_object();
}

Object* new_command_info(JavaThread& thread, Class& info_class, const Command& command) {
  constexpr std::string_view kPlain = "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V";
  constexpr bool kIsEnabled = true;
  HandleScope scope(thread);
  const Handle<Object> name = text_or_null(thread, scope, command.name);
  const Handle<Object> meaning = text_or_null(thread, scope, command.meaning);
  const Handle<Object> impact = text_or_null(thread, scope, command.impact);
  const Handle<Object> parameters = scope.keep(new_parameter_list(thread, command));
  if (info_class.find_method("<init>", kPlain) != nullptr) {
    return construct(thread, info_class, kPlain, {name, meaning, impact, kIsEnabled, parameters});
  }
  const CommandPermission permission = permission_for(command);
  const Handle<Object> class_name = text_or_null(thread, scope, permission.class_name);
  const Handle<Object> permission_name = text_or_null(thread, scope, permission.name);
  const Handle<Object> action = text_or_null(thread, scope, permission.action);
  return construct(thread, info_class,
                   "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
                   "Ljava/lang/String;ZLjava/util/List;)V",
                   {name, meaning, impact, class_name, permission_name, action, kIsEnabled, parameters});
}

RefArray* command_names(JavaThread& thread, Unused /*self*/) {
  return map_to_array(thread, *known_class(KnownClass::String), available_commands(/*for_bean=*/true),
                      [&](const Command* command) { return new_string(thread, command->name); });
}

// The library always asks for those of `command_names`.
RefArray* command_infos(JavaThread& thread, Unused /*self*/, Unused /*names*/) {
  Class& info_class = jdk_class(thread, "com/sun/management/internal/DiagnosticCommandInfo");
  return map_to_array(thread, info_class, available_commands(/*for_bean=*/true),
                      [&](const Command* command) { return new_command_info(thread, info_class, *command); });
}

Object* execute_for_bean(JavaThread& thread, Unused /*self*/, Object* text) {
  const std::string line = string_to_utf8(non_null(thread, text));
  // The caller's permission was checked for one command.
  if (line.find('\n') != std::string::npos) throw_new(thread, KnownClass::IllegalArgumentException, "Invalid syntax");
  Report out;
  run_command(thread, line, out, /*is_from_bean=*/true);
  return new_string(thread, out.text);
}

// The table never changes, so there is nothing to notify of.
void heed_listeners(JavaThread& /*thread*/, Unused /*self*/, bool /*has_any*/) {}

}  // namespace

VM_NATIVES(kCommandBeanNatives) = {
    {"com/sun/management/internal/DiagnosticCommandImpl",
     {
         {"getDiagnosticCommands", direct<command_names>},
         {"getDiagnosticCommandInfo", direct<command_infos>},
         {"executeDiagnosticCommand", direct<execute_for_bean>},
         {"setNotificationEnabled", direct<heed_listeners>},
     }},
};

}  // namespace minispot
