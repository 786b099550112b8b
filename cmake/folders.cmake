# One object library per folder, from all of its sources, and one test program from its tests/.

# Parsing the standard headers would otherwise be most of the build.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(standard_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_precompile_headers(standard_headers PRIVATE
  <algorithm> <array> <atomic> <bit> <condition_variable> <cstdint> <cstring> <deque> <functional> <map> <memory>
  <mutex> <optional> <span> <string> <string_view> <unordered_map> <unordered_set> <variant> <vector> <fmt/core.h>)

# vm_folder(NAME [folders that it may include, with theirs…])
function(vm_folder name)
  set(allowed ${name})
  foreach(dependency IN LISTS ARGN)
    get_property(inherited GLOBAL PROPERTY MAY_INCLUDE_${dependency})
    list(APPEND allowed ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_property(GLOBAL PROPERTY MAY_INCLUDE_${name} ${allowed})

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "^${PROJECT_SOURCE_DIR}/${name}/(tests|tool)/")
  if(sources)
    add_library(${name} OBJECT ${sources})
    target_precompile_headers(${name} REUSE_FROM standard_headers)
    set_property(GLOBAL APPEND PROPERTY VM_FOLDERS ${name})
  endif()
endfunction()

# Links the whole VM into `target` under the name libjvm.so, which the JDK's native libraries ask for.
function(link_vm target)
  get_property(folders GLOBAL PROPERTY VM_FOLDERS)
  target_link_libraries(${target} PRIVATE ${folders} ${BOOST_PROGRAM_OPTIONS} Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--build-id
                      LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:-soname,libjvm.so)
endfunction()

# NAME-tests, built by the target `unit-tests`, runs the doctest cases in NAME/tests/.
function(unit_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/tests/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${name}-tests EXCLUDE_FROM_ALL ${sources} $<TARGET_OBJECTS:doctest_main>)
  set_target_properties(${name}-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_options(${name}-tests PRIVATE -rdynamic)
  link_vm(${name}-tests)
  add_dependencies(unit-tests ${name}-tests)
  add_test(NAME ${name} COMMAND ${name}-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()
