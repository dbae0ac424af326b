cmake_minimum_required(VERSION 3.21)
project(cjvm VERSION 0.2.0 DESCRIPTION "A bytecode-interpreting Java virtual machine" LANGUAGES C)

option(CJVM_COUNT_STEPS "Count hot instructions, for tests/bench/tune-dispatch" OFF)
option(CJVM_PLAIN_SWITCH "Dispatch through the switch alone, as ISO C allows" OFF)
option(CJVM_FUZZ "Build the libFuzzer targets instead of the launcher, with Clang" OFF)
set(CJVM_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize names them")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The JDK to build with: JAVA_HOME, else that of javac on the PATH.
if(NOT CJVM_JAVA_HOME)
  find_program(JAVAC javac HINTS "$ENV{JAVA_HOME}/bin" REQUIRED)
  get_filename_component(home "${JAVAC}" REALPATH)
  get_filename_component(home "${home}/../.." ABSOLUTE)
  set(CJVM_JAVA_HOME "${home}" CACHE PATH "The JDK to build with")
endif()
# The JDK or JRE to run on by default. A cross build must name one for its target.
if(NOT CJVM_RUNTIME_HOME)
  set(CJVM_RUNTIME_HOME "${CJVM_JAVA_HOME}")
endif()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFI REQUIRED libffi)
pkg_check_modules(ZIP REQUIRED libzip)
pkg_check_modules(CRYPTO REQUIRED libcrypto)
pkg_check_modules(XXHASH REQUIRED libxxhash)

# Sets the variable `name` to what that library is called at run time, such as libzip.so.4.
function(find_soname name path)
  file(REAL_PATH "${path}" path)
  string(REGEX MATCH "${name}\\.so\\.(1\\.1|[0-9]+)" soname "${path}")
  set(${name} "${soname}" PARENT_SCOPE)
endfunction()
find_soname(libffi "${FFI_LINK_LIBRARIES}")
find_soname(libzip "${ZIP_LINK_LIBRARIES}")
find_soname(libcrypto "${CRYPTO_LINK_LIBRARIES}")

# zlib and libffi go into libjvm.so, unexported, so that they cannot take the place of a JNI library's own.
# Sets the variable `name` to the first of those archives that can go there, or else to the shared library.
function(prefer_archive name shared function)
  get_filename_component(folder "${shared}" DIRECTORY)
  foreach(archive ${ARGN})
    if(EXISTS "${folder}/${archive}")
      execute_process(COMMAND "${CMAKE_C_COMPILER}" -shared -o "${CMAKE_BINARY_DIR}/CMakeFiles/probe.so" -u ${function}
                              -Wl,--exclude-libs,ALL,-z,text "${folder}/${archive}" RESULT_VARIABLE failed ERROR_QUIET)
      if(NOT failed)
        set(${name} "${folder}/${archive}" PARENT_SCOPE)
        return()
      endif()
    endif()
  endforeach()
  message(WARNING "There is no position-independent archive (${ARGN}), so JNI libraries will share ${shared} with cjvm.")
  set(${name} "${shared}" PARENT_SCOPE)
endfunction()
prefer_archive(zlib_library "${ZLIB_LIBRARIES}" inflate libz.a)
prefer_archive(ffi_library "${FFI_LINK_LIBRARIES}" ffi_call libffi_pic.a libffi.a)

# Heap and slots are read as many types, and Java's floating point forbids fused multiply-adds.
add_compile_options(-Wall -Wextra -Werror -Wno-unused-parameter -fno-strict-aliasing -ffp-contract=off
                    -fno-math-errno)
# GCC takes ROOT for a dangling pointer: it does not see the cleanup that unlinks the variable.
add_compile_options($<$<C_COMPILER_ID:GNU>:-Wno-dangling-pointer>)
add_compile_definitions(_GNU_SOURCE)
if(CJVM_SANITIZE)
  add_compile_options(-fsanitize=${CJVM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CJVM_SANITIZE})
endif()
if(CJVM_SANITIZE MATCHES thread)
  add_compile_options($<$<C_COMPILER_ID:GNU>:-Wno-tsan>) # It does not model fences, which only Java's heap needs.
  add_compile_definitions(CJVM_THREAD_SANITIZER)
endif()
include_directories(include)
include_directories(SYSTEM "${CJVM_JAVA_HOME}/include" "${CJVM_JAVA_HOME}/include/linux" ${ZIP_INCLUDE_DIRS}
                    ${CRYPTO_INCLUDE_DIRS} ${ZLIB_INCLUDE_DIRS} ${FFI_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIRS})

# The JDK's libraries ask for this symbol version. Every library and relocation is paid for at each start.
file(CONFIGURE OUTPUT exports.map CONTENT "SUNWprivate_1.1 { global: *; };\n")
add_link_options(LINKER:--as-needed,-O1,--hash-style=gnu,--build-id,--disable-new-dtags)

include(classlib/classlib.cmake)
include(src/interpreter/rows.cmake)
include(src/observe/viewer/viewer.cmake)

file(GLOB_RECURSE vm_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER vm_sources EXCLUDE REGEX "/src/launcher/main.c$")
add_library(vm OBJECT ${vm_sources} "${classlib_source}" "${viewer_source}")
target_link_libraries(vm PUBLIC Threads::Threads "${zlib_library}" "${ffi_library}" ${CMAKE_DL_LIBS} m)
# libzip and libcrypto are opened when first needed, by their sonames.
set_property(SOURCE src/classfile/jar_libzip.c APPEND PROPERTY COMPILE_DEFINITIONS CJVM_LIBZIP="${libzip}")
set_property(SOURCE src/jdk/intrinsics/digests.c APPEND PROPERTY COMPILE_DEFINITIONS
             CJVM_LIBCRYPTO="${libcrypto}")
# At -O2 GCC vectorises only loops of a known length.
file(GLOB intrinsics CONFIGURE_DEPENDS src/jdk/intrinsics/*.c)
set_property(SOURCE ${intrinsics} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
set_property(SOURCE src/boot/jdk.c APPEND PROPERTY COMPILE_DEFINITIONS CJVM_RUNTIME_HOME="${CJVM_RUNTIME_HOME}")
# Unoptimised, the loop gives each inlined handler its own variables, and a few nested calls fill the native stack.
set_property(SOURCE src/interpreter/loop.c APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Debug>:-O1>)
# These passes would merge the handlers' dispatch jumps, or keep values alive from one handler to the next.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set_property(SOURCE src/interpreter/loop.c APPEND PROPERTY COMPILE_OPTIONS -fno-gcse -fno-crossjumping
               -fno-tree-tail-merge -fno-tree-pre -fno-tree-pta -fno-tree-vectorize -fcf-protection=none -fno-var-tracking)
endif()
# Clang merges those jumps first, and takes many minutes to copy them apart again. So it keeps the one of the switch.
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  set(CJVM_PLAIN_SWITCH ON)
  set_property(SOURCE src/interpreter/loop.c APPEND PROPERTY COMPILE_OPTIONS -mllvm -disable-early-taildup)
endif()
set_property(SOURCE src/boot/properties.c APPEND PROPERTY COMPILE_DEFINITIONS
             CJVM_VERSION="${PROJECT_VERSION}" CJVM_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")
# With these checks the loop's registers stay in memory, and it takes many minutes to compile.
if(CJVM_SANITIZE MATCHES address)
  set_property(SOURCE src/interpreter/loop.c APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-address-use-after-scope
               -fno-sanitize=null,alignment,pointer-overflow,object-size)
endif()
if(CJVM_COUNT_STEPS)
  set_property(SOURCE src/interpreter/loop.c src/interpreter/step_counts.c src/translator/fuse.c
               APPEND PROPERTY COMPILE_DEFINITIONS CJVM_COUNT_STEPS)
  set_property(SOURCE src/interpreter/loop.c APPEND PROPERTY COMPILE_OPTIONS -O1) # It is built twice, and never timed.
endif()
if(CJVM_PLAIN_SWITCH)
  set_property(SOURCE src/interpreter/loop.c APPEND PROPERTY COMPILE_DEFINITIONS CJVM_PLAIN_SWITCH)
endif()

if(CJVM_FUZZ)
  add_subdirectory(tests/fuzz)
  return()
endif()

add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE vm)
target_link_options(jvm PRIVATE LINKER:--version-script=exports.map,-Bsymbolic,--no-undefined,--exclude-libs,ALL)

# DT_RPATH comes before LD_LIBRARY_PATH, which may name the folder of another libjvm.so.
# The second folder is for the copy that --make-home installs as bin/java.
add_executable(cjvm src/launcher/main.c)
target_link_libraries(cjvm PRIVATE jvm)
set_target_properties(cjvm PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN:$ORIGIN/../lib/server")

# CI machines are always fresh, so the snapshot for the build's own JDK comes with the build.
add_custom_command(OUTPUT cjvm.snapshot DEPENDS cjvm jvm VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E env "JAVA_HOME=${CJVM_RUNTIME_HOME}" ${CMAKE_CROSSCOMPILING_EMULATOR}
                           $<TARGET_FILE:cjvm> -Xshare:dump -XX:SnapshotFile=cjvm.snapshot)
add_custom_target(snapshot ALL DEPENDS cjvm.snapshot)

include(scripts/package/package.cmake)

enable_testing()
add_subdirectory(tests)
