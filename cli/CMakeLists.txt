pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# The JSON records, apart from the command so that every program gives the same ones.
file(GLOB record_sources CONFIGURE_DEPENDS records/*.c)
add_library(pmucat_records STATIC ${record_sources})
target_include_directories(pmucat_records PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(pmucat_records PUBLIC pmucat_static PkgConfig::JANSSON)

file(GLOB command_sources CONFIGURE_DEPENDS *.c commands/*.c text/*.c update/*.c)
add_executable(pmucat ${command_sources})
target_include_directories(pmucat SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(pmucat PRIVATE pmucat_records)

# Loading shared libraries would be a third of a short run. With the archives first, the
# linker needs none of their shared twins that follow.
if(PMUCAT_LINK_ARCHIVES AND NOT PMUCAT_SANITIZE)
	foreach(name ${LIBRARIES_LIBRARIES})
		find_library(ARCHIVE_${name} lib${name}.a HINTS ${LIBRARIES_LIBRARY_DIRS})
		if(ARCHIVE_${name})
			list(APPEND archives ${ARCHIVE_${name}})
		endif()
	endforeach()
	target_link_libraries(pmucat PRIVATE pmucat_static ${archives} m)
	target_link_options(pmucat PRIVATE LINKER:--as-needed)
endif()
install(TARGETS pmucat)
install(FILES completion.bash RENAME pmucat
	DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completion.zsh RENAME _pmucat
	DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

# The timer has no link that would start it: `systemctl enable` makes one.
set(unit ${CMAKE_CURRENT_BINARY_DIR}/pmucat-update.service)
install(CODE "
	get_filename_component(bindir \"${CMAKE_INSTALL_BINDIR}\" ABSOLUTE
		BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
	configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/update/pmucat-update.service.in\"
		\"${unit}\" @ONLY)")
install(FILES ${unit} update/pmucat-update.timer DESTINATION lib/systemd/system)

add_subdirectory(serve)
