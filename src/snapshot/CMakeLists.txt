choron_layer(snapshot
  SOURCES snapshot.cpp
  LAYERS geometry)
