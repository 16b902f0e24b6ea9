# What other programs build against: the header, pkg-config and the CMake package.

include(CMakePackageConfigHelpers)

install(FILES pmucat.h TYPE INCLUDE)

# Paths are relative to the file itself, so that any install prefix works.
file(RELATIVE_PATH include_from_pkgconfig
	${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM LIBRARIES_LIBRARIES PREPEND -l OUTPUT_VARIABLE private_libraries)
list(JOIN private_libraries " " private_libraries)
configure_file(pmucat.pc.in pmucat.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pmucat.pc
	DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pmucat)
install(EXPORT pmucat_targets NAMESPACE pmucat:: FILE pmucat-config.cmake
	DESTINATION ${package_folder})
write_basic_package_version_file(pmucat-config-version.cmake
	COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pmucat-config-version.cmake
	DESTINATION ${package_folder})
