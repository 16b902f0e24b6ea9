pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)

file(GLOB assets CONFIGURE_DEPENDS page/*.css page/*.html page/*.js page/*.svg openapi.json)
add_custom_command(OUTPUT embedded_assets.c
	COMMAND ${CMAKE_COMMAND} "-DFILES=${assets}" -DNAME_PART=NAME
		-DHEADER=cli/serve/assets.h "-DTABLE=struct asset assets"
		-DOUTPUT=embedded_assets.c -P ${PROJECT_SOURCE_DIR}/base/embed.cmake
	DEPENDS ${assets} ${PROJECT_SOURCE_DIR}/base/embed.cmake VERBATIM)

# A program of its own, since loading libmicrohttpd would slow every other command.
file(GLOB service_sources CONFIGURE_DEPENDS *.c)
add_executable(pmucat-serve ${service_sources} ../text/output.c embedded_assets.c)
target_link_libraries(pmucat-serve PRIVATE
	pmucat_records PkgConfig::MICROHTTPD Threads::Threads)
add_dependencies(pmucat pmucat-serve)
install(TARGETS pmucat-serve)

# The unit names the program, whose place is known only when it is installed.
set(unit ${CMAKE_CURRENT_BINARY_DIR}/pmucat.service)
install(CODE "
	get_filename_component(bindir \"${CMAKE_INSTALL_BINDIR}\" ABSOLUTE
		BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
	configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/pmucat.service.in\" \"${unit}\" @ONLY)")
install(FILES ${unit} DESTINATION lib/systemd/system)
