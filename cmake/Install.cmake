# What `cmake --install` puts in a prefix, which may then be moved. core/config adds the configs.

# Targets are built with their installed search paths. Otherwise CMake pads those with empty entries,
# to rewrite later, and the loader reads an empty entry as the working directory.

include(CMakePackageConfigHelpers)

install(TARGETS riffle EXPORT riffle INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/riffle TYPE INCLUDE)

block()
  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/riffle)
  install(EXPORT riffle NAMESPACE riffle:: FILE riffle-config.cmake DESTINATION ${package})
  write_basic_package_version_file(riffle-config-version.cmake COMPATIBILITY SameMajorVersion)
  install(FILES ${PROJECT_BINARY_DIR}/riffle-config-version.cmake DESTINATION ${package})

  # A plugin keeps the path of its vendor's libraries, which seldom lie where the loader looks.
  get_directory_property(folders DIRECTORY plugins SUBDIRECTORIES)
  foreach(folder IN LISTS folders)
    cmake_path(GET folder FILENAME name)
    if(TARGET riffle_${name} AND NOT name STREQUAL gpu)
      set_target_properties(riffle_${name} PROPERTIES
        INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
      install(TARGETS riffle_${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/riffle)
    endif()
  endforeach()

  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  foreach(program IN ITEMS riffle_cli riffle_conformance)
    if(TARGET ${program})
      set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH
        $ORIGIN/${libraries} $ORIGIN/../lib)
      set_target_properties(${program} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
      install(TARGETS ${program})
    endif()
  endforeach()
endblock()
