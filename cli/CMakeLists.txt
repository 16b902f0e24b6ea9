pkg_check_modules(SMARTCOLS REQUIRED IMPORTED_TARGET smartcols)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# The JSON records, apart from the command so that every program gives the same ones.
file(GLOB record_sources CONFIGURE_DEPENDS records/*.c)
add_library(pmucat_records STATIC ${record_sources})
target_include_directories(pmucat_records PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(pmucat_records PUBLIC pmucat_static PkgConfig::JANSSON)

file(GLOB command_sources CONFIGURE_DEPENDS *.c)
add_executable(pmucat ${command_sources})
target_link_libraries(pmucat PRIVATE pmucat_records PkgConfig::SMARTCOLS)
install(TARGETS pmucat)
install(FILES completion.bash RENAME pmucat
	DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

add_subdirectory(serve)
