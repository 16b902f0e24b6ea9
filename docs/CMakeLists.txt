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

install(DIRECTORY . TYPE DOC PATTERN man EXCLUDE
	REGEX "docs(/\\.)?/CMakeLists.txt" EXCLUDE)
install(FILES ../LICENSE TYPE DOC RENAME copyright)

add_library(pmucat::pmucat ALIAS pmucat_shared)
add_subdirectory(examples)
