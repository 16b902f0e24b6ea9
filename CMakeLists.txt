cmake_minimum_required(VERSION 3.18)
project(pmucat VERSION 1.1.0 LANGUAGES C
	DESCRIPTION "PMU discovery and event catalog for Linux")

option(PMUCAT_TESTS "Build the tests, if cmocka is found" ON)
option(PMUCAT_WERROR "Treat warnings as errors" OFF)
option(PMUCAT_LINK_ARCHIVES "Link the command with static libraries where there are any" ON)
set(PMUCAT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
	set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET sqlite3 yaml-0.1 jansson expat)
# libpfm4 itself is loaded at run time, and may be missing then.
find_path(LIBPFM_INCLUDE_DIR perfmon/pfmlib.h REQUIRED)
# So are libarchive and zlib, and only to import an archive.
find_path(LIBARCHIVE_INCLUDE_DIR archive_entry.h REQUIRED)
find_path(ZLIB_INCLUDE_DIR zlib.h REQUIRED)
# Only the header is used, so no library is loaded at start.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings
	-Wstrict-prototypes -Wmissing-prototypes -Wpointer-arith -Wno-format-nonliteral)
if(PMUCAT_WERROR)
	add_compile_options(-Werror)
endif()
if(PMUCAT_SANITIZE)
	add_compile_options(-fsanitize=${PMUCAT_SANITIZE} -fno-sanitize-recover=all
		-fno-omit-frame-pointer)
	add_link_options(-fsanitize=${PMUCAT_SANITIZE})
	add_compile_definitions(PCAT_SEPARATE_ALLOCATIONS)
endif()

# The library

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
	base/*.c sysfs/*.c db/*.c catalog/*.c counter/*.c)
list(FILTER library_sources EXCLUDE REGEX "/db/late_sqlite\\.c$")
# The stock machines are built in, so that they are found wherever the library is.
set(stock_folder ${PROJECT_SOURCE_DIR}/sysfs/stock)
file(GLOB stock_machines CONFIGURE_DEPENDS ${stock_folder}/*.yaml)
add_custom_command(OUTPUT stock_machines.c
	COMMAND ${CMAKE_COMMAND} "-DFILES=${stock_machines}" -DNAME_PART=NAME_WLE
		-DHEADER=sysfs/stock.h "-DTABLE=struct pcat_stock_machine pcat_stock_machines"
		-DOUTPUT=stock_machines.c -P ${PROJECT_SOURCE_DIR}/base/embed.cmake
	DEPENDS ${stock_machines} base/embed.cmake VERBATIM)
install(FILES ${stock_machines} DESTINATION ${CMAKE_INSTALL_DATADIR}/pmucat/machines)

# Cache files are keyed by the source that wrote them, so no other build's are trusted.
file(GLOB_RECURSE library_headers CONFIGURE_DEPENDS base/*.h sysfs/*.h db/*.h catalog/*.h)
set(digested_files ${library_sources} ${library_headers} ${stock_machines})
add_custom_command(OUTPUT build_digest.c
	COMMAND ${CMAKE_COMMAND} -DTARGET=${CMAKE_SYSTEM_PROCESSOR}-${CMAKE_SIZEOF_VOID_P}
		"-DFILES=${digested_files}" -DOUTPUT=build_digest.c
		-P ${PROJECT_SOURCE_DIR}/catalog/cache/build_digest.cmake
	DEPENDS ${digested_files} catalog/cache/build_digest.cmake VERBATIM)

add_library(pmucat_objects OBJECT ${library_sources} stock_machines.c build_digest.c)
target_include_directories(pmucat_objects PRIVATE . include)
target_include_directories(pmucat_objects SYSTEM PRIVATE
	${LIBPFM_INCLUDE_DIR} ${LIBARCHIVE_INCLUDE_DIR} ${ZLIB_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(pmucat_objects PRIVATE PkgConfig::LIBRARIES)
set_source_files_properties(catalog/handle/handle.c PROPERTIES
	COMPILE_DEFINITIONS PMUCAT_VERSION="${PROJECT_VERSION}")

add_library(pmucat_shared SHARED $<TARGET_OBJECTS:pmucat_objects> db/late_sqlite.c)
target_include_directories(pmucat_shared PRIVATE .)
add_library(pmucat_static STATIC $<TARGET_OBJECTS:pmucat_objects>)
foreach(library pmucat_shared pmucat_static)
	set_target_properties(${library} PROPERTIES OUTPUT_NAME pmucat)
	target_include_directories(${library} INTERFACE
		$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
		$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
	# Installed, it names its dependencies plainly, so that users need not find them.
	target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:PkgConfig::LIBRARIES>
		"$<INSTALL_INTERFACE:${LIBRARIES_LIBRARIES}>" -pthread ${CMAKE_DL_LIBS})
endforeach()
set_target_properties(pmucat_shared PROPERTIES EXPORT_NAME pmucat)
set(version_script ${PROJECT_SOURCE_DIR}/include/libpmucat.sym)
set_target_properties(pmucat_shared PROPERTIES
	VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
	LINK_DEPENDS ${version_script})
target_link_options(pmucat_shared PRIVATE
	LINKER:--version-script=${version_script} LINKER:--as-needed)

install(TARGETS pmucat_shared pmucat_static EXPORT pmucat_targets)

add_subdirectory(include)
add_subdirectory(cli)
add_subdirectory(docs)

if(PMUCAT_TESTS)
	enable_testing()
	add_subdirectory(tests)
endif()

# The Debian package: run cpack in the build folder.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pmucat authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# These are loaded at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libpfm4, libsqlite3-0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, ca-certificates, libarchive13")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, sqlite3")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Turns any event name into the exact perf_event_attr \
and the CPUs to\nopen it on, for this machine or one that you have never touched.")
include(CPack)
