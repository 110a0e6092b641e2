choron_layer(editing
  SOURCES edit_file.cpp editor.cpp edits.cpp eigenmodes.cpp handle_solver.cpp lineage.cpp modes.cpp
    original.cpp oscillator.cpp piece_problem.cpp probe.cpp warp.cpp
  LAYERS scene)
target_include_directories(choron_editing SYSTEM PRIVATE ${SPECTRA_INCLUDE_DIR})
