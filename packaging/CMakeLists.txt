# What `cmake --install` puts where, and the Debian package that CPack makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Libraries outside the system's folders are still found once these are installed.
set_target_properties(choron_api PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS choron_api EXPORT Choron INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/choron TYPE INCLUDE)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Choron)
install(EXPORT Choron NAMESPACE Choron:: FILE ChoronConfig.cmake DESTINATION ${package_dir})
# A later release serves a program that asks for an earlier one; CHANGELOG.md lists any break.
write_basic_package_version_file(ChoronConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ChoronConfigVersion.cmake DESTINATION ${package_dir})

if(NOT TARGET choron)
  return()
endif()

set_target_properties(choron PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS choron)
install(FILES choron.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
if(CHORON_GRAPHICS)
  install(FILES choron.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES choron.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
  install(FILES choron.png DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/128x128/apps)
endif()

# The manual keeps its layout, so that its links hold.
set(manual ${CMAKE_INSTALL_DATADIR}/doc/choron)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE copyright DESTINATION ${manual})
install(FILES ../third_party/NOTICES.md DESTINATION ${manual}/third_party)
install(DIRECTORY ../docs ../examples DESTINATION ${manual})

# These are compiled into the program, so their notices travel with it.
foreach(package fonts-inter libcli11-dev libeigen3-dev libglm-dev libhwy-dev libimgui-dev
    libspectra-dev libtomlplusplus-dev nlohmann-json3-dev python3-glad)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION ${manual}/third_party RENAME ${package}.copyright OPTIONAL)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME choron)
  set(CPACK_PACKAGE_CONTACT "The Choron authors" CACHE STRING "The package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "real-time 4D physics sandbox")
  set(CPACK_PACKAGE_DESCRIPTION
    "Drag, stack, cut and tear soft and rigid four-dimensional bodies, see them
through a hyperplane that slides and turns, and record what you did.
The package also holds the C++ library, its header and the manual.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libopenblas0-pthread)
  if(CHORON_GRAPHICS)
    # These are loaded or started as the program runs, so no scan of it finds them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libgl1-mesa-dri")
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ffmpeg")
  endif()
  include(CPack)
endif()
