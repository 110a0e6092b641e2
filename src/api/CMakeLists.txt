# The installed library. The layers go inside it and stay hidden, so that a program needs none of
# their headers, and its own copy of Eigen cannot clash with ours.
add_library(choron_api_objects OBJECT experiments.cpp world.cpp)
target_link_libraries(choron_api_objects PUBLIC choron_recording)
target_include_directories(choron_api_objects
  PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR}/src)
choron_compile_options(choron_api_objects -O2)

add_library(choron_api SHARED)
add_library(Choron::choron ALIAS choron_api)
target_link_libraries(choron_api PRIVATE choron_api_objects)
target_link_options(choron_api PRIVATE LINKER:--as-needed
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(choron_api PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(choron_api PUBLIC cxx_std_20)
set_target_properties(choron_api PROPERTIES OUTPUT_NAME choron EXPORT_NAME choron
  VERSION ${PROJECT_VERSION} SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
