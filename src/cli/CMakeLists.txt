choron_layer(cli
  SOURCES bench.cpp bench_contact.cpp bench_cut.cpp bench_dice.cpp bench_edit.cpp bench_import.cpp
    bench_materials.cpp bench_record.cpp bench_scale.cpp bench_scenes.cpp bench_step.cpp convert.cpp doctor.cpp
    edit.cpp export.cpp material.cpp modes.cpp print_report.cpp progress.cpp run.cpp scenes.cpp
    simulate.cpp slice.cpp source.cpp
  LAYERS analysis output
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
if(CHORON_GRAPHICS)
  target_sources(choron_cli PRIVATE bench_gpu.cpp bench_slice.cpp doctor_gpu.cpp render.cpp
    slice_on_gpu.cpp window.cpp)
  target_link_libraries(choron_cli PRIVATE choron_app)
else()
  target_sources(choron_cli PRIVATE without_graphics.cpp)
endif()

add_executable(choron main.cpp)
target_link_libraries(choron PRIVATE choron_cli CLI11::CLI11)
target_compile_definitions(choron PRIVATE CHORON_VERSION="${PROJECT_VERSION}")
set_target_properties(choron PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  DISABLE_PRECOMPILE_HEADERS ON)
# Parsing arguments is not worth the time that optimising CLI11 takes.
choron_compile_options(choron -O1)
