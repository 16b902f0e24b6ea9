# With PMUCAT_FUZZ each target is a libFuzzer program. Without, it is a test that replays
# its seeds and the inputs that once failed, from test-fixtures/fuzz/.
option(PMUCAT_FUZZ "Link the fuzz targets with libFuzzer" OFF)

add_library(fuzz_harness OBJECT harness.c)
target_include_directories(fuzz_harness PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_harness PUBLIC pmucat_static)
add_library(fuzz_replay OBJECT replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_harness)
add_custom_target(fuzzers)

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${fuzz_sources})
	get_filename_component(name ${source} NAME_WE)
	add_executable(${name} ${source})
	target_link_libraries(${name} PRIVATE fuzz_harness)
	add_dependencies(fuzzers ${name})
	if(PMUCAT_FUZZ)
		target_link_options(${name} PRIVATE -fsanitize=fuzzer)
	else()
		string(REPLACE fuzz_ "" folder ${name})
		file(GLOB inputs CONFIGURE_DEPENDS
			${PROJECT_SOURCE_DIR}/test-fixtures/fuzz/${folder}/*)
		target_link_libraries(${name} PRIVATE fuzz_replay)
		add_test(NAME ${name} COMMAND ${name} ${inputs})
	endif()
endforeach()
