# CTest reads this when it starts. It makes one test of each doctest case, so that a case that is skipped says nothing
# about the others in its file.

# Adds the cases that `program` has from the file `stem`.cpp, each named "`prefix`: its own name".
function(add_cases prefix program stem)
  set(of_file --source-file=*/${stem}.cpp)
  execute_process(COMMAND ${program} ${of_file} --list-test-cases --no-intro OUTPUT_VARIABLE listing ERROR_QUIET)
  # These characters would upset CMake's lists.
  string(REGEX REPLACE "[][;\\]" "_" listing "${listing}")
  if(NOT listing MATCHES "=\n(.+)\n=+\n")
    add_test("${prefix}: the program is not built, or has no cases from this file" false)
    return()
  endif()
  string(REPLACE "\n" ";" names "${CMAKE_MATCH_1}")
  set(number 0)
  foreach(name IN LISTS names)
    # Cases are chosen by number, since doctest reads commas and wildcards in a name.
    math(EXPR number "${number} + 1")
    add_test("${prefix}: ${name}" ${program} ${of_file} --first=${number} --last=${number})
    # A case that fails is reported as failed, even if it also skipped a part.
    set_tests_properties("${prefix}: ${name}" PROPERTIES TIMEOUT 900 SKIP_REGULAR_EXPRESSION "SKIPPED: .*Status: SUCCESS")
  endforeach()
endfunction()
