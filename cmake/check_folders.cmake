# Fails if a folder of the VM includes one that CMakeLists.txt does not allow it. Tests may include anything.
# The target `check-folders` runs it. The file RULES sets ROOT, FOLDERS and a MAY_INCLUDE_<folder> for each.
cmake_minimum_required(VERSION 3.25)
include(${RULES})

foreach(folder IN LISTS FOLDERS)
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${folder}/*.cpp ${ROOT}/${folder}/*.h)
  list(FILTER files EXCLUDE REGEX "/tests/")
  foreach(file IN LISTS files)
    file(STRINGS ${ROOT}/${file} includes REGEX "^#include \".*/")
    foreach(line IN LISTS includes)
      string(REGEX MATCH "\"([^/\"]+)/" unused "${line}")
      if(NOT CMAKE_MATCH_1 IN_LIST MAY_INCLUDE_${folder})
        list(JOIN MAY_INCLUDE_${folder} ", " allowed)
        message(SEND_ERROR "${file}: ${line}: ${folder}/ may include only ${allowed}")
      endif()
    endforeach()
  endforeach()
endforeach()
