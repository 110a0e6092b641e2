cmake_minimum_required(VERSION 3.22)
project(Choron VERSION 0.1.0 DESCRIPTION "A real-time 4D physics sandbox" LANGUAGES C CXX)

option(CHORON_GRAPHICS "Build the window, the renderer and the compute slicer" ON)
option(CHORON_TESTS "Build the tests" OFF)
option(CHORON_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Most of a file's compile time goes on the same Eigen templates, so files are compiled in batches.
if(PROJECT_IS_TOP_LEVEL)
  option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 24 CACHE STRING "How many sources a batch has")
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(third_party/libraries.cmake)
include(tools/cmake/layers.cmake)

# The layers, lowest first. Each links only to layers before it.
foreach(layer base math geometry meshing snapshot formats linalg materials analysis physics archive
    scene editing recording)
  add_subdirectory(src/${layer})
endforeach()
if(CHORON_GRAPHICS)
  add_subdirectory(src/render)
endif()
add_subdirectory(src/output)
if(CHORON_GRAPHICS)
  add_subdirectory(src/app)
endif()
add_subdirectory(src/cli)

if(CHORON_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
