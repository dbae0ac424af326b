# What `cmake --install` and CPack put where. See docs/install.md.
#
#   component   holds                                               --install   DEB   TGZ
#   manual      the man page, bash completion and the licences      yes         yes   yes
#   vm          cjvm and libjvm.so, for a JDK of the machine        yes         yes
#   snapshot    the snapshot of the build's JDK                     yes
#   bundle      a JDK's home of its own, with cjvm as its VM                          yes

set(here "${CMAKE_CURRENT_LIST_DIR}")
set(made "${CMAKE_BINARY_DIR}/packaging")
set(CJVM_BUNDLE_MODULES java.se jdk.charsets jdk.compiler jdk.crypto.ec jdk.httpserver jdk.jartool jdk.localedata
    jdk.management jdk.naming.dns jdk.net jdk.unsupported jdk.zipfs CACHE STRING "The JDK's modules in the tarball")

add_custom_command(OUTPUT "${made}/cjvm.1" "${made}/cjvm.bash" VERBATIM
                   COMMAND "${CMAKE_COMMAND}" "-DCJVM=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:cjvm>"
                           "-DVERSION=${PROJECT_VERSION}" -P "${here}/manual.cmake"
                   DEPENDS cjvm jvm "${here}/manual.cmake" "${here}/cjvm.1.in" "${here}/cjvm.bash.in")
add_custom_target(manual ALL DEPENDS "${made}/cjvm.1" "${made}/cjvm.bash")
install(FILES "${made}/cjvm.1" DESTINATION share/man/man1 COMPONENT manual)
install(FILES "${made}/cjvm.bash" DESTINATION share/bash-completion/completions RENAME cjvm COMPONENT manual)
install(FILES LICENSE DESTINATION share/doc/cjvm RENAME copyright COMPONENT manual)
install(FILES "${CJVM_D3_LICENCE}" DESTINATION share/doc/cjvm RENAME copyright.d3-hierarchy COMPONENT manual)

# Sets `NAME_licence` to the system's file with the licence of that library, or to nothing.
function(find_licence name)
  string(REGEX REPLACE "^lib" "" bare "${name}")
  file(GLOB files "/usr/share/doc/${name}*/copyright" "/usr/share/licenses/${name}*/*" "/usr/share/licenses/${bare}*/*")
  list(POP_FRONT files first)
  set(${name}_licence "${first}" PARENT_SCOPE)
endfunction()

# The code of these three is in libjvm.so, and the tarball has libzip too.
find_licence(libzip)
foreach(name libffi libxxhash zlib)
  find_licence(${name})
  if(${name}_licence)
    file(REAL_PATH "${${name}_licence}" licence)
    install(FILES "${licence}" DESTINATION share/doc/cjvm RENAME copyright.${name} COMPONENT manual)
  else()
    message(WARNING "The licence of ${name} was not found, so add it to any package that you pass on.")
  endif()
endforeach()

function(install_pkg_config component library_folder jdk)
  configure_file("${here}/cjvm.pc.in" "${made}/${component}/cjvm.pc" @ONLY)
  install(FILES "${made}/${component}/cjvm.pc" DESTINATION lib/pkgconfig COMPONENT ${component} ${ARGN})
endfunction()

# The three stay side by side, and out of the linker's way: HotSpot's library has the same name.
install(TARGETS cjvm jvm DESTINATION lib/cjvm COMPONENT vm)
install(FILES "${CMAKE_BINARY_DIR}/cjvm.snapshot" DESTINATION lib/cjvm COMPONENT snapshot)
file(MAKE_DIRECTORY "${made}/bin")
file(CREATE_LINK ../lib/cjvm/cjvm "${made}/bin/cjvm" SYMBOLIC)
install(FILES "${made}/bin/cjvm" DESTINATION bin COMPONENT vm)
install_pkg_config(vm lib/cjvm "${CJVM_JAVA_HOME}")

configure_file("${here}/bundle.cmake.in" "${made}/bundle.cmake" @ONLY)
install(SCRIPT "${made}/bundle.cmake" COMPONENT bundle EXCLUDE_FROM_ALL)
install_pkg_config(bundle lib/server "\${prefix}" EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY "${CMAKE_BINARY_DIR}")
set(CPACK_PACKAGE_FILE_NAME "cjvm-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
# Debian asks for an address. The default is in a domain that is reserved for saying that there is none.
set(CPACK_PACKAGE_CONTACT "The cjvm authors <nobody@cjvm.invalid>" CACHE STRING "The .deb's maintainer, as NAME <ADDRESS>")
string(REGEX REPLACE "^A " "" CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_PACKAGE_DESCRIPTION "cjvm runs Java programs on the class library of OpenJDK 17, 21 or 25.
It generates no machine code, and is meant for short jobs and for teaching.")
set(CPACK_PROJECT_CONFIG_FILE "${here}/generators.cmake")
set(CPACK_CJVM_LIBZIP "${ZIP_LINK_LIBRARIES}")
set(CPACK_CJVM_MULTIARCH "${CMAKE_LIBRARY_ARCHITECTURE}")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
