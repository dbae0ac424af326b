# Makes one page of page.html and the files that it names, and embeds that in ${viewer_source}.
# Included, this file adds the build step. Run as a script, it is that step.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  # The page lays trees out with d3-hierarchy, which comes from the system and goes into the page with its licence.
  find_file(CJVM_D3_HIERARCHY d3-hierarchy.min.js NO_CMAKE_FIND_ROOT_PATH DOC "d3-hierarchy's dist/d3-hierarchy.min.js"
            PATHS /usr/share/nodejs /usr/lib/node_modules /usr/local/lib/node_modules PATH_SUFFIXES d3-hierarchy/dist)
  if(NOT EXISTS "${CJVM_D3_HIERARCHY}")
    message(FATAL_ERROR "The page of -Xrecord needs the JavaScript library d3-hierarchy. On Debian and Ubuntu, install "
                        "node-d3-hierarchy. Elsewhere, run `npm install d3-hierarchy`, and add "
                        "-DCJVM_D3_HIERARCHY=node_modules/d3-hierarchy/dist/d3-hierarchy.min.js.")
  endif()
  get_filename_component(d3_package "${CJVM_D3_HIERARCHY}/../.." ABSOLUTE)
  find_file(CJVM_D3_LICENCE NAMES LICENSE copyright PATHS "${d3_package}" /usr/share/doc/node-d3-hierarchy
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH DOC "d3-hierarchy's licence")
  if(NOT EXISTS "${CJVM_D3_LICENCE}")
    message(FATAL_ERROR "The licence of d3-hierarchy is in neither ${d3_package} nor /usr/share/doc/node-d3-hierarchy. "
                        "Name its file with -DCJVM_D3_LICENCE.")
  endif()

  file(GLOB viewer_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*")
  set(viewer_source "${CMAKE_BINARY_DIR}/viewer.c")
  add_custom_command(OUTPUT "${viewer_source}" DEPENDS ${viewer_files} "${CJVM_D3_HIERARCHY}" VERBATIM
                     COMMAND "${CMAKE_COMMAND}" "-DLIBRARY=${CJVM_D3_HIERARCHY}" "-DLICENCE=${CJVM_D3_LICENCE}"
                             -P "${CMAKE_CURRENT_LIST_FILE}")
  return()
endif()

file(READ "${CMAKE_CURRENT_LIST_DIR}/page.html" page)
file(GLOB names RELATIVE "${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_CURRENT_LIST_DIR}/*.js" "${CMAKE_CURRENT_LIST_DIR}/*.css")
foreach(name IN LISTS names)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/${name}" text)
  string(REPLACE "<script src=\"${name}\"></script>" "<script>\n${text}</script>" page "${page}")
  string(REPLACE "<link rel=\"stylesheet\" href=\"${name}\">" "<style>\n${text}</style>" page "${page}")
endforeach()
file(READ "${LIBRARY}" library)
file(READ "${LICENCE}" licence)
string(REPLACE "*/" "* /" licence "${licence}")
string(REPLACE "<script src=\"d3-hierarchy.min.js\"></script>" "<script>\n/*\n${licence}*/\n${library}</script>" page "${page}")
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE "${CMAKE_BINARY_DIR}/viewer.c" "const char viewer_page[] = \"${bytes}\";\n")
