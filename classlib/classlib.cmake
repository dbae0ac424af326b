# Compiles cjvm's own Java classes, and embeds them in ${classlib_source}. Those under jdk/ are part of java.base.
# rehearsal/ is an ordinary program, whose sources are embedded too, for it to compile.
# Included, this file adds the build step. Run as a script, it is that step.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.java")
  set(classlib_source "${CMAKE_BINARY_DIR}/classlib.c")
  add_custom_command(OUTPUT "${classlib_source}"
                     COMMAND "${CMAKE_COMMAND}" "-DJAVA_HOME=${CJVM_JAVA_HOME}" -P "${CMAKE_CURRENT_LIST_FILE}"
                     DEPENDS ${java_sources} "${CMAKE_CURRENT_LIST_FILE}" VERBATIM)
  return()
endif()

set(classes "${CMAKE_BINARY_DIR}/classlib")
file(REMOVE_RECURSE "${classes}")
file(GLOB_RECURSE java_sources "${CMAKE_CURRENT_LIST_DIR}/jdk/*.java")
file(GLOB rehearsal_sources "${CMAKE_CURRENT_LIST_DIR}/rehearsal/*.java")
# Inline concatenation, because some of these classes run before invokedynamic can.
execute_process(COMMAND "${JAVA_HOME}/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -source 17 -target 17
                        -Xlint:all,-options -Werror -XDignore.symbol.file -XDstringConcat=inline
                        --patch-module "java.base=${CMAKE_CURRENT_LIST_DIR}" -d "${classes}" ${java_sources}
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${JAVA_HOME}/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 --release 17 -Xlint:all -Werror
                        -d "${classes}" ${rehearsal_sources}
                COMMAND_ERROR_IS_FATAL ANY)
file(COPY ${rehearsal_sources} DESTINATION "${classes}/rehearsal")

set(index "")
set(data "")
set(offset 0)
file(GLOB_RECURSE class_files RELATIVE "${classes}" "${classes}/*")
foreach(file IN LISTS class_files)
  file(SIZE "${classes}/${file}" size)
  file(READ "${classes}/${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(REGEX REPLACE "\\.class$" "" name "${file}")
  string(APPEND index "    {\"${name}\", ${offset}, ${size}},\n")
  string(APPEND data "    ${bytes}\n")
  math(EXPR offset "${offset} + ${size}")
endforeach()
file(WRITE "${CMAKE_BINARY_DIR}/classlib.c" "#include \"cjvm/classfile/classlib.h\"\n"
     "const ClasslibEntry classlib_index[] = {\n${index}    {\"\", 0, 0}};\n"
     "const uint8_t classlib_data[] = {\n${data}    0};\n")
