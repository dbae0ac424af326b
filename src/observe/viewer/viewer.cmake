# Makes one page of page.html and the files that it names, and embeds that in ${viewer_source}.
# Included, this file adds the build step. Run as a script, it is that step.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB viewer_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*")
  set(viewer_source "${CMAKE_BINARY_DIR}/viewer.c")
  add_custom_command(OUTPUT "${viewer_source}" COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_LIST_FILE}"
                     DEPENDS ${viewer_files} VERBATIM)
  return()
endif()

file(READ "${CMAKE_CURRENT_LIST_DIR}/page.html" page)
file(GLOB names RELATIVE "${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_CURRENT_LIST_DIR}/*.js" "${CMAKE_CURRENT_LIST_DIR}/*.css")
foreach(name IN LISTS names)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/${name}" text)
  string(REPLACE "<script src=\"${name}\"></script>" "<script>\n${text}</script>" page "${page}")
  string(REPLACE "<link rel=\"stylesheet\" href=\"${name}\">" "<style>\n${text}</style>" page "${page}")
endforeach()
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE "${CMAKE_BINARY_DIR}/viewer.c" "const char viewer_page[] = \"${bytes}\";\n")
