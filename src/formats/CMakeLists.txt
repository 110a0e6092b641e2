choron_layer(formats
  SOURCES lines.cpp off4.cpp triangle_files.cpp
  LAYERS geometry)
