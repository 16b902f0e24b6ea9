# This also builds by itself, against an installed pmucat.
cmake_minimum_required(VERSION 3.18)
project(pmucat_examples C)

if(NOT TARGET pmucat::pmucat)
	find_package(pmucat 1.1 REQUIRED)
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB examples CONFIGURE_DEPENDS *.c)
foreach(source ${examples})
	get_filename_component(name ${source} NAME_WE)
	add_executable(example_${name} ${source})
	set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
	# pmucat::pmucat_static is the static library.
	target_link_libraries(example_${name} PRIVATE pmucat::pmucat)
endforeach()

add_executable(example_agent agent/main.c agent/agent.c)
add_executable(example_test_agent agent/test_agent.c agent/agent.c)
foreach(name agent test_agent)
	set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
	target_link_libraries(example_${name} PRIVATE pmucat::pmucat m)
endforeach()
# Beside the command, where the test of docs/future-machine.md finds it.
set_target_properties(example_agent PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
