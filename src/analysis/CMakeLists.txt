choron_layer(analysis
  SOURCES fit.cpp poke.cpp poke_file.cpp round_sample.cpp unknowns.cpp
  LAYERS formats materials)
