# The Python package, in PROJECT_BINARY_DIR/python. It holds its own copy of the library.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/choron)
Python_add_library(choron_python MODULE WITH_SOABI module.cpp pictures.cpp)
target_link_libraries(choron_python PRIVATE choron_api_objects pybind11::headers)
target_include_directories(choron_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_options(choron_python PRIVATE LINKER:--as-needed
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(CHORON_GRAPHICS)
  target_link_libraries(choron_python PRIVATE choron_output)
  target_compile_definitions(choron_python PRIVATE CHORON_HAS_GRAPHICS)
endif()
set_target_properties(choron_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  DISABLE_PRECOMPILE_HEADERS ON INSTALL_RPATH_USE_LINK_PATH ON)
choron_compile_options(choron_python -O1)

file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/choron/*.*)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS choron_python DESTINATION choron COMPONENT python)
endif()
