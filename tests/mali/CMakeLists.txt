# The command, on a host that has a simulated GPU.
add_executable(pmucat-mali $<TARGET_OBJECTS:pmucat> simulated_host.c)
target_link_libraries(pmucat-mali PRIVATE test_support pmucat_records)
target_link_options(pmucat-mali PRIVATE LINKER:--wrap=pcat_real_system)
add_dependencies(pmucat-mali pmucat)
