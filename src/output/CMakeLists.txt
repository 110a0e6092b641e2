choron_layer(output
  SOURCES file_sequence.cpp recording_copy.cpp slices.cpp tables.cpp
  LAYERS recording)
if(CHORON_GRAPHICS)
  target_sources(choron_output PRIVATE film.cpp film_encoder.cpp)
  target_link_libraries(choron_output PUBLIC choron_render)
endif()
