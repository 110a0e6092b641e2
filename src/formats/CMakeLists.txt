choron_layer(formats
  SOURCES csv.cpp lines.cpp off4.cpp triangle_files.cpp written_number.cpp
  LAYERS geometry
  PRIVATE ${CSV_LIBRARY})
