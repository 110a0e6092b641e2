choron_layer(materials
  SOURCES energy.cpp
  LAYERS math)
