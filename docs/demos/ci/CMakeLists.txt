cmake_minimum_required(VERSION 3.18)
project(app NONE)

find_package(Java REQUIRED COMPONENTS Development)
include(UseJava)
add_jar(app src/main/java/Main.java)

find_program(CJVM cjvm REQUIRED)
enable_testing()
add_test(NAME smoke COMMAND "${CJVM}" -Xss256k -Xmx64m -cp app.jar Main)
set_tests_properties(smoke PROPERTIES PASS_REGULAR_EXPRESSION "= 6\n")
