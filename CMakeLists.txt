cmake_minimum_required(VERSION 3.22)
project(Choron VERSION 0.1.0 DESCRIPTION "A real-time 4D physics sandbox" LANGUAGES C CXX)

# Inside another project, only the library is built.
option(CHORON_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(CHORON_GRAPHICS "Build the window, the renderer and the compute slicer" ${CHORON_PROGRAM})
option(CHORON_TESTS "Build the tests" OFF)
option(CHORON_FUZZER "Build the tests' fuzzer, which needs clang" OFF)
option(CHORON_WERROR "Treat warnings as errors" OFF)
set(CHORON_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(tools/cmake/compiler.cmake)
include(third_party/libraries.cmake)
include(tools/cmake/layers.cmake)

# The layers, lowest first. Each links only to layers before it.
set(layers base math geometry meshing formats linalg materials bodies collision dynamics cutting
  world snapshot archive scene api)
if(CHORON_PROGRAM OR CHORON_TESTS)
  list(APPEND layers analysis document editing recording render output app cli)
endif()
if(NOT CHORON_GRAPHICS)
  list(REMOVE_ITEM layers render app)
endif()
foreach(layer IN LISTS layers)
  add_subdirectory(src/${layer})
endforeach()
add_subdirectory(packaging)

if(CHORON_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
