choron_layer(formats
  SOURCES lines.cpp obj.cpp off4.cpp
  LAYERS geometry)
