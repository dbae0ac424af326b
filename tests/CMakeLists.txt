# The tests. None is part of the default build: CTest builds what it needs. See docs/testing.md.

add_test(NAME build/vm COMMAND "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target cjvm)
add_test(NAME build/snapshot COMMAND "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target snapshot manual)
add_test(NAME build/programs COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile-programs" "${CMAKE_CURRENT_BINARY_DIR}/classes")
set_tests_properties(build/vm PROPERTIES FIXTURES_SETUP programs RESOURCE_LOCK build)
set_tests_properties(build/snapshot PROPERTIES FIXTURES_SETUP snapshot RESOURCE_LOCK build)
set_tests_properties(build/programs PROPERTIES FIXTURES_SETUP programs ENVIRONMENT "JAVA_HOME=${CJVM_JAVA_HOME}")

# ---- Unit tests. Each poses as libjvm.so, so that it can load the JDK's native libraries. ----

pkg_check_modules(CHECK QUIET IMPORTED_TARGET check)
if(CHECK_FOUND)
  add_library(unit_main OBJECT EXCLUDE_FROM_ALL unit/main.c)
  target_link_libraries(unit_main PUBLIC PkgConfig::CHECK)
  add_custom_target(unit_tests)
  add_test(NAME build/unit COMMAND "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target unit_tests)
  set_tests_properties(build/unit PROPERTIES FIXTURES_SETUP unit RESOURCE_LOCK build)

  file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.c)
  foreach(source IN LISTS unit_sources)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} EXCLUDE_FROM_ALL "${source}")
    target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/src")
    target_link_libraries(${name} PRIVATE unit_main vm)
    target_link_options(${name} PRIVATE -rdynamic LINKER:-soname,libjvm.so)
    add_dependencies(unit_tests ${name})
    add_test(NAME unit/${name} COMMAND ${name})
    # LeakSanitizer does not see pointers in the VM's own mappings, so all that they hold would look lost.
    set_tests_properties(unit/${name} PROPERTIES FIXTURES_REQUIRED unit TIMEOUT 120
                         ENVIRONMENT "JAVA_HOME=${CJVM_RUNTIME_HOME};ASAN_OPTIONS=detect_leaks=0")
  endforeach()
else()
  message(STATUS "Check is not installed, so there are no unit tests")
endif()

# ---- Programs, once for each variant: VARIANT/AREA/NAME ----

file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/programs" programs/*/*.java programs/*/*.sh)
list(FILTER programs EXCLUDE REGEX "^support/")
foreach(program IN LISTS programs)
  file(STRINGS "programs/${program}" helper REGEX "^// helper" LIMIT_COUNT 1)
  if(helper)
    list(REMOVE_ITEM programs "${program}")
    continue()
  endif()
  file(STRINGS "programs/${program}" range REGEX "^(//|#) jdk:" LIMIT_COUNT 1)
  if(range)
    list(APPEND particular_programs "${program}")
  endif()
endforeach()

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
function(add_variant variant java_home)
  foreach(program IN LISTS programs)
    string(REGEX REPLACE "\\.[a-z]+$" "" name "${variant}/${program}")
    add_test(NAME "${name}" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-program" "${CMAKE_BINARY_DIR}"
                                    "${CMAKE_CURRENT_SOURCE_DIR}/programs/${program}" ${ARGN})
    set(needs programs snapshot)
    if(name MATCHES "^cold[0-9]*/.*/[A-Z]") # Under ThreadSanitizer a snapshot takes over a minute to make.
      set(needs programs)
    endif()
    set_tests_properties("${name}" PROPERTIES FIXTURES_REQUIRED "${needs}" TIMEOUT 300 SKIP_RETURN_CODE 77
                                              ENVIRONMENT "JAVA_HOME=${java_home};EMULATOR=${emulator}")
  endforeach()
endfunction()

# For the programs that apply to only some JDKs, which the build's may not be among.
function(add_particular_variants version java_home)
  set(programs ${particular_programs})
  add_variant("stress${version}" "${java_home}" -XX:GCStress=1000)
  add_variant("cold${version}" "${java_home}" -Xshare:off)
  add_variant("oracle${version}" "${java_home}" --oracle)
endfunction()

if(CMAKE_CROSSCOMPILING)
  # The JDK usually starts a process through a helper program of its own, which this machine cannot run.
  add_variant(programs "${CJVM_RUNTIME_HOME}" -Djdk.lang.Process.launchMechanism=FORK)
  return()
endif()

add_variant(programs "${CJVM_JAVA_HOME}")
add_variant(literal "${CJVM_JAVA_HOME}" -Xliteral)
add_variant(stress "${CJVM_JAVA_HOME}" -XX:GCStress=1000)
add_variant(cold "${CJVM_JAVA_HOME}" -Xshare:off)
add_variant(oracle "${CJVM_JAVA_HOME}" --oracle)

execute_process(COMMAND "${CMAKE_COMMAND}" -E env "JAVA_HOME=${CJVM_JAVA_HOME}" "${PROJECT_SOURCE_DIR}/scripts/jdks"
                OUTPUT_VARIABLE jdks OUTPUT_STRIP_TRAILING_WHITESPACE)
string(REPLACE "\n" ";" jdks "${jdks}")
foreach(jdk IN LISTS jdks)
  string(REGEX MATCH "^([0-9]+) (.*)" jdk "${jdk}")
  if(NOT CMAKE_MATCH_2 STREQUAL CJVM_JAVA_HOME)
    add_variant("jdk${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
    add_particular_variants("${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
    if(CHECK_FOUND)
      add_test(NAME "jdk${CMAKE_MATCH_1}/bindings_test" COMMAND bindings_test)
      set_tests_properties("jdk${CMAKE_MATCH_1}/bindings_test" PROPERTIES FIXTURES_REQUIRED unit TIMEOUT 120
                                                                         ENVIRONMENT "JAVA_HOME=${CMAKE_MATCH_2}")
    endif()
  endif()
endforeach()
