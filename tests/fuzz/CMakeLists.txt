# The libFuzzer targets, for the preset `fuzz`. tests/fuzz/run builds and runs them.

# Only the code that reads input guides the search. The interpreter and the heap would just slow it down.
set(guides ${vm_sources})
list(FILTER guides INCLUDE REGEX "/src/(classfile|loaders/cache|metaspace|options|tools|translator)/")
list(FILTER guides EXCLUDE REGEX "/help.c$") # Tracing its edit distances would take all the time.
set_property(SOURCE ${guides} TARGET_DIRECTORY vm APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
# Clang takes minutes to instrument the loop, and no fuzzed code runs in it.
set_property(SOURCE "${PROJECT_SOURCE_DIR}/src/interpreter/loop.c" TARGET_DIRECTORY vm APPEND
             PROPERTY COMPILE_OPTIONS -fno-sanitize=all -g0)

foreach(name attach_fuzzer class_fuzzer jimage_fuzzer option_fuzzer pack_fuzzer)
  add_executable(${name} ${name}.c)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${name} PRIVATE vm)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer -rdynamic LINKER:-soname,libjvm.so)
endforeach()
