# How Choron's own targets are declared.

# Warnings for a target made of our code, and its level of optimisation in a release. Clang takes a
# precompiled header only at the level that it was made at, so the first target of each makes one.
function(choron_compile_options target level)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor
    -Wno-missing-field-initializers -fno-math-errno $<$<BOOL:${CHORON_WERROR}>:-Werror>
    $<$<CONFIG:Release>:${level}>)
  # A layer is one unit, in which GCC would soon stop inlining even Eigen's smallest functions.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT level STREQUAL "-O1")
    target_compile_options(${target} PRIVATE --param=inline-unit-growth=300)
  endif()
  target_link_libraries(${target} PRIVATE Eigen3::Eigen fmt::fmt Threads::Threads)

  get_target_property(goes_without ${target} DISABLE_PRECOMPILE_HEADERS)
  if(goes_without OR NOT TARGET choron_math)
    return()
  endif()
  get_property(maker GLOBAL PROPERTY choron_header${level})
  if(maker)
    target_precompile_headers(${target} REUSE_FROM ${maker})
  else()
    set_property(GLOBAL PROPERTY choron_header${level} ${target})
    target_precompile_headers(${target} PRIVATE <Eigen/Core> <Eigen/LU> <fmt/core.h>
      <algorithm> <filesystem> <functional> <map> <memory> <optional> <span> <variant> <vector>)
  endif()
endfunction()

# choron_layer(NAME [HOT] SOURCES ... [LAYERS ...] [PUBLIC ...] [PRIVATE ...])
#
# Makes the library choron_NAME from the present folder. A layer's headers are reached through a
# link in a folder of its own, so including one from a layer that is not linked fails to compile.
# A step of the simulation spends its time in the HOT layers. In the others, -O3 would gain little
# and nearly double the time to compile. They hold the parsers, so they alone guide the fuzzer.
function(choron_layer name)
  cmake_parse_arguments(ARG "HOT" "" "SOURCES;LAYERS;PUBLIC;PRIVATE" ${ARGN})
  set(target choron_${name})
  add_library(${target} STATIC ${ARG_SOURCES})

  set(include_root ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${include_root})

  list(TRANSFORM ARG_LAYERS PREPEND choron_)
  target_link_libraries(${target} PUBLIC ${ARG_LAYERS} ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  if(ARG_HOT)
    choron_compile_options(${target} -O3)
  else()
    choron_compile_options(${target} -O2)
    target_compile_options(${target} PRIVATE $<$<BOOL:${CHORON_FUZZER}>:-fsanitize=fuzzer-no-link>)
  endif()
endfunction()

# Sources that Highway compiles once for each instruction set. They include themselves, so they
# cannot share a translation unit or a precompiled header.
function(choron_simd_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE choron::highway)
  set_source_files_properties(${ARGN} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
  # Unrolled, they have so many temporaries that checking each would take minutes to compile.
  if(CHORON_SANITIZE MATCHES address)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS
      "-fno-sanitize=null,alignment,pointer-overflow,object-size;-fno-sanitize-address-use-after-scope")
  endif()
endfunction()

# Defines `std::span<const EmbeddedFile> choron::FUNCTION()`, which holds the given files.
function(choron_embed target function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${output} "-DFILES=${ARGN}" -P ${script}
    DEPENDS ${ARGN} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

# Compiles these layers, lowest first, as one unit of the last. Most of a unit's time goes on the same
# templates, so that halves the builds that only check the code. It lifts the walls between them.
function(choron_merge_layers)
  list(TRANSFORM ARGN PREPEND choron_ OUTPUT_VARIABLE targets)
  list(POP_BACK targets host)
  set_target_properties(${host} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  set(nothing ${PROJECT_BINARY_DIR}/no_files.cpp)
  file(CONFIGURE OUTPUT ${nothing} CONTENT "")
  foreach(target IN LISTS targets)
    if(NOT TARGET ${target})
      continue()
    endif()
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    set(kept ${nothing})
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
      get_source_file_property(is_apart ${source} TARGET_DIRECTORY ${target} SKIP_UNITY_BUILD_INCLUSION)
      if(is_apart)
        list(APPEND kept ${source})
      else()
        target_sources(${host} PRIVATE ${source})
      endif()
    endforeach()
    set_target_properties(${target} PROPERTIES SOURCES "${kept}" UNITY_BUILD OFF)
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
      set_property(TARGET ${host} APPEND PROPERTY ${property} $<TARGET_PROPERTY:${target},${property}>)
    endforeach()
    get_target_property(libraries ${target} LINK_LIBRARIES)
    list(REMOVE_ITEM libraries ${host})
    target_link_libraries(${host} PRIVATE ${target} ${libraries})
    target_link_libraries(${target} INTERFACE $<LINK_ONLY:${host}>)
  endforeach()
endfunction()
