# This also builds by itself, against an installed pmucat.
cmake_minimum_required(VERSION 3.18)
project(pmucat_examples C)

if(NOT TARGET pmucat::pmucat)
	find_package(pmucat 1.0 REQUIRED)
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
