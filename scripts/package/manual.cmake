# Fills in the man page and the bash completion from cjvm's table of options.

foreach(format man words)
  execute_process(COMMAND ${CJVM} --help=${format} OUTPUT_VARIABLE ${format} OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()
configure_file("${CMAKE_CURRENT_LIST_DIR}/cjvm.1.in" packaging/cjvm.1 @ONLY)
configure_file("${CMAKE_CURRENT_LIST_DIR}/cjvm.bash.in" packaging/cjvm.bash @ONLY)
file(TOUCH packaging/cjvm.1 packaging/cjvm.bash)
