# The programs that tests/bench/run uses. They are built with the tests, so that they
# keep compiling, but are no tests.
find_library(LIBPFM_LIBRARY pfm)
if(NOT LIBPFM_LIBRARY OR CMAKE_CROSSCOMPILING)
	return()
endif()

add_custom_target(benchmarks)
foreach(name bench_processes bench_lookups bench_names bench_refresh bench_reads bench_metrics
		peer_libpfm peer_jansson)
	add_executable(${name} ${name}.c)
	target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
	add_dependencies(benchmarks ${name})
endforeach()
target_link_libraries(bench_lookups PRIVATE pmucat_shared ${LIBPFM_LIBRARY})
foreach(name bench_names bench_refresh bench_reads bench_metrics)
	target_link_libraries(${name} PRIVATE pmucat_shared)
endforeach()
target_link_libraries(bench_processes PRIVATE pmucat_static)
target_link_libraries(peer_libpfm PRIVATE ${LIBPFM_LIBRARY})
target_link_libraries(peer_jansson PRIVATE pmucat_static PkgConfig::LIBRARIES)
