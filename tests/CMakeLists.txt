pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
	message(STATUS "cmocka was not found, so the tests are left out")
	return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_support PRIVATE
	SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC
	pmucat_static PkgConfig::CMOCKA PkgConfig::LIBRARIES Threads::Threads m)

# Each test_*.c is one cmocka program. Those in faults/ are sweeps, and slow.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
	get_filename_component(name ${source} NAME_WE)
	add_executable(${name} ${source})
	target_link_libraries(${name} PRIVATE test_support)
	# These run in a guest, from `./dev test guest`.
	if(name MATCHES "^test_(x86_)?guest$")
		continue()
	endif()
	add_test(NAME ${name} COMMAND ${name})
	set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
	if(source MATCHES "/faults/[^/]*$")
		set_tests_properties(${name} PROPERTIES LABELS slow)
	endif()
endforeach()
add_test(NAME test_limits_slow COMMAND test_limits slow)
set_tests_properties(test_limits_slow PROPERTIES TIMEOUT 600 LABELS slow)

add_dependencies(test_as_guest pmucat_shared)
list(JOIN LIBRARIES_STATIC_LDFLAGS " " static_libraries)
target_compile_definitions(test_as_guest PRIVATE STATIC_LIBRARIES="${static_libraries}")

# Takes Intel's tables, which are no part of the project, so it is no test of the suite.
find_library(LIBPFM_LIBRARY pfm)
if(LIBPFM_LIBRARY)
	add_executable(compare_libpfm checks/compare_libpfm.c checks/intel_machine.c)
	target_include_directories(compare_libpfm SYSTEM PRIVATE ${LIBPFM_INCLUDE_DIR})
	target_link_libraries(compare_libpfm PRIVATE test_support ${LIBPFM_LIBRARY})
endif()

add_executable(round_trip checks/round_trip.c)
target_link_libraries(round_trip PRIVATE test_support)
add_dependencies(test_inspect round_trip)

add_subdirectory(fuzz)

add_subdirectory(mali)
add_subdirectory(bench)
add_subdirectory(faults)

# What each release promises; the checks need the shared library and the service.
if(NOT CMAKE_CROSSCOMPILING AND NOT PMUCAT_SANITIZE)
	foreach(check abi interface)
		add_test(NAME release_${check}
			COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/release/${check} ${PROJECT_BINARY_DIR})
	endforeach()
endif()

if(NOT CMAKE_CROSSCOMPILING)
	add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers)
	add_test(NAME links
		COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/links ${PROJECT_BINARY_DIR})
endif()
