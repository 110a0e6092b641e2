choron_layer(materials
  SOURCES arap.cpp
  LAYERS math)
