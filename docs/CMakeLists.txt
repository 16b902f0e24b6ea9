find_program(SCDOC scdoc)
if(SCDOC)
	file(GLOB page_sources CONFIGURE_DEPENDS man/*.scd)
	foreach(source ${page_sources})
		get_filename_component(page ${source} NAME_WLE)
		string(REGEX MATCH "[0-9]$" section ${page})
		add_custom_command(OUTPUT ${page} COMMAND ${SCDOC} < ${source} > ${page}
			DEPENDS ${source})
		list(APPEND pages ${page})
		install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${page}
			DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
	endforeach()
	add_custom_target(man_pages ALL DEPENDS ${pages})
else()
	message(STATUS "scdoc was not found, so the man pages are left out")
endif()

file(GLOB manual_sources CONFIGURE_DEPENDS *.md ../README.md)
foreach(source ${manual_sources})
	get_filename_component(page ${source} NAME)
	set(page ${CMAKE_CURRENT_BINARY_DIR}/manual/${page})
	add_custom_command(OUTPUT ${page}
		COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DOUTPUT=${page}
			-P ${CMAKE_CURRENT_SOURCE_DIR}/installed_page.cmake
		DEPENDS ${source} installed_page.cmake VERBATIM)
	list(APPEND manual ${page})
endforeach()
add_custom_target(manual ALL DEPENDS ${manual})

install(FILES ${manual} page.png TYPE DOC)
install(DIRECTORY examples TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)

add_library(pmucat::pmucat ALIAS pmucat_shared)
add_subdirectory(examples)
