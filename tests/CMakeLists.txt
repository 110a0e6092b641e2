find_package(GTest REQUIRED)
include(GoogleTest)

set(CHORON_SAMPLES ${PROJECT_SOURCE_DIR}/../shared/samples CACHE PATH
  "A folder of public sample meshes with a MANIFEST.tsv. Tests that read it skip if it is absent.")

add_library(choron_test_support STATIC
  support/cuts.cpp support/main.cpp support/models.cpp support/program.cpp support/recordings.cpp
  support/scenes.cpp)
target_include_directories(choron_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(choron_test_support
  PUBLIC choron_analysis choron_document choron_recording GTest::gmock GTest::gtest nlohmann_json::nlohmann_json)
set_source_files_properties(support/program.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "CHORON_PROGRAM=\"$<TARGET_FILE:choron>\";CHORON_SOURCE=\"${PROJECT_SOURCE_DIR}\";CHORON_SAMPLES=\"${CHORON_SAMPLES}\"")
# The tests' own code needs no speed, and compiles much sooner without it.
choron_compile_options(choron_test_support -O1)

function(choron_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE choron_test_support)
  choron_compile_options(${name} -O1)
  if(NOT name STREQUAL "robustness_tests")
    add_dependencies(${name} choron)
  endif()
endfunction()

choron_test_program(core_tests
  cage_test.cpp command_line_test.cpp csv_test.cpp curved_test.cpp cut_soak_test.cpp cut_test.cpp
  damping_test.cpp elasticity_test.cpp export_test.cpp fill_test.cpp floor_test.cpp
  grab_and_pin_test.cpp keyframe_test.cpp lift_test.cpp linalg_test.cpp live_simulation_test.cpp
  material_file_test.cpp material_test.cpp math_test.cpp mesh_patch_test.cpp model_file_test.cpp
  motion_test.cpp newton_test.cpp off4_test.cpp poke_test.cpp recording_damage_test.cpp recording_test.cpp
  recovery_test.cpp region_test.cpp saved_scene_test.cpp scene_file_test.cpp shapes_test.cpp
  sheet_test.cpp slicer_test.cpp solid_file_test.cpp tear_test.cpp twins_test.cpp)
gtest_discover_tests(core_tests DISCOVERY_MODE PRE_TEST)

choron_test_program(contact_tests
  affine_fragment_test.cpp built_in_scenes_test.cpp collision_mesh_test.cpp contact_test.cpp
  convex_test.cpp display_test.cpp penetration_test.cpp piece_limit_test.cpp rigid_contact_test.cpp rigid_random_test.cpp
  rigid_test.cpp sleep_test.cpp soft_contact_test.cpp soft_random_test.cpp
  stored_contact_test.cpp)
gtest_discover_tests(contact_tests DISCOVERY_MODE PRE_TEST)

choron_test_program(dynamics_tests
  integrator_test.cpp joint_random_test.cpp joint_test.cpp joint_tool_test.cpp plasticity_test.cpp
  multigrid_test.cpp scale_test.cpp stiff_beam_test.cpp)
gtest_discover_tests(dynamics_tests DISCOVERY_MODE PRE_TEST)

choron_test_program(host_tests host_test.cpp safe_writing_test.cpp)
target_link_libraries(host_tests PRIVATE Choron::choron TBB::tbb ${CMAKE_DL_LIBS})
gtest_discover_tests(host_tests DISCOVERY_MODE PRE_TEST)

choron_test_program(authoring_tests
  arranging_test.cpp colour_test.cpp document_test.cpp edit_test.cpp modes_test.cpp stance_test.cpp
  table_text_test.cpp untidy_model_test.cpp)
gtest_discover_tests(authoring_tests DISCOVERY_MODE PRE_TEST)

choron_test_program(system_tests system_test.cpp)
gtest_discover_tests(system_tests DISCOVERY_MODE PRE_TEST)

add_library(choron_parsers STATIC fuzz/parsers.cpp)
target_link_libraries(choron_parsers PUBLIC choron_test_support)
choron_compile_options(choron_parsers -O1)

choron_test_program(robustness_tests fuzz/inputs_test.cpp soak_test.cpp)
target_link_libraries(robustness_tests PRIVATE choron_parsers)
gtest_discover_tests(robustness_tests DISCOVERY_MODE PRE_TEST)

if(CHORON_FUZZER)
  add_executable(fuzzer fuzz/fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE choron_parsers)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  choron_compile_options(fuzzer -O1)
endif()

choron_test_program(library_tests library_test.cpp)
target_link_libraries(library_tests PRIVATE Choron::choron)
# A program that is not sanitized cannot use a library that is.
if(NOT CHORON_SANITIZE)
  target_sources(library_tests PRIVATE install_test.cpp)
  set_source_files_properties(install_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "CHORON_CMAKE=\"${CMAKE_COMMAND}\";CHORON_BUILD=\"${PROJECT_BINARY_DIR}\";CHORON_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
endif()
gtest_discover_tests(library_tests DISCOVERY_MODE PRE_TEST)

# Only other builds use these. They are here so that the linter reads them.
add_library(choron_elsewhere OBJECT EXCLUDE_FROM_ALL support/plain_threads.cpp
  sanitizers/keep_libraries.cpp ../examples/cut_a_jelly.cpp ../src/cli/without_graphics.cpp
  ../src/gpu/no_device.cpp)
target_link_libraries(choron_elsewhere PRIVATE choron_cli Choron::choron)
choron_compile_options(choron_elsewhere -O1)

if(CHORON_GRAPHICS)
  target_link_libraries(choron_parsers PRIVATE choron_app)
  target_compile_definitions(choron_parsers PRIVATE CHORON_HAS_GRAPHICS)

  choron_test_program(graphics_tests barrier_test.cpp batching_test.cpp doctor_test.cpp
    driver_test.cpp film_test.cpp gpu_slicer_test.cpp gpu_solver_test.cpp picture_test.cpp
    samples_test.cpp shot_test.cpp views_test.cpp support/gl_errors.cpp)
  target_link_libraries(graphics_tests PRIVATE choron_output)
  gtest_discover_tests(graphics_tests DISCOVERY_MODE PRE_TEST)

  choron_test_program(window_tests building_test.cpp desktop_test.cpp filming_test.cpp
    first_run_test.cpp interaction_test.cpp
    preferences_test.cpp steering_test.cpp timeline_test.cpp window_test.cpp support/gl_errors.cpp)
  target_link_libraries(window_tests PRIVATE choron_app ${CMAKE_DL_LIBS})
  find_program(XVFB_RUN xvfb-run REQUIRED)
  add_test(NAME Window COMMAND ${XVFB_RUN} --auto-servernum
    "--server-args=-screen 0 1280x720x24 -noreset" $<TARGET_FILE:window_tests>)
  set_tests_properties(Window PROPERTIES RUN_SERIAL ON)

  add_test(NAME WebPage COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/web/run $<TARGET_FILE:choron>)
  set_tests_properties(WebPage PROPERTIES SKIP_RETURN_CODE 77)

  if(CHORON_PYTHON_MODULE)
    get_directory_property(python DIRECTORY ../src/python DEFINITION Python_EXECUTABLE)
    add_test(NAME Python COMMAND ${python} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(Python PROPERTIES
      ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;CHORON=${PROJECT_BINARY_DIR}/choron")
  endif()

  if(CHORON_SANITIZE MATCHES address)
    add_library(choron_keep_libraries OBJECT sanitizers/keep_libraries.cpp)
    foreach(program choron graphics_tests window_tests)
      target_link_libraries(${program} PRIVATE choron_keep_libraries)
    endforeach()
  endif()
endif()
