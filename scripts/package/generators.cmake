# CPack reads this once for each generator.

if(CPACK_GENERATOR STREQUAL DEB)
  set(components manual vm)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION java)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # libzip is opened when first needed, so dpkg-shlibdeps does not see it.
  get_filename_component(libzip "${CPACK_CJVM_LIBZIP}" REALPATH)
  execute_process(COMMAND dpkg-query --search "${libzip}" OUTPUT_VARIABLE owner)
  string(REGEX MATCH "^[^:]+" libzip "${owner}")
  if(NOT libzip)
    message(FATAL_ERROR "A .deb needs the libzip of a Debian package. For the tarball alone, use cpack -G TGZ.")
  endif()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
      "openjdk-17-jre-headless | openjdk-21-jre-headless | openjdk-25-jre-headless, ${libzip}")
  set(debian "${CMAKE_CURRENT_LIST_DIR}/debian")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${debian}/postinst" "${debian}/postrm" "${debian}/triggers")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PRE_BUILD_SCRIPTS "${debian}/policy.cmake")
else()
  set(components manual bundle)
  set(CPACK_POST_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/repack.cmake")
endif()

set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
    WORLD_READ WORLD_EXECUTE)
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
set(CPACK_INSTALL_CMAKE_PROJECTS "")
foreach(component IN LISTS components)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build}" cjvm ${component} /)
endforeach()
