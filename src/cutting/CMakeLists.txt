choron_layer(cutting
  SOURCES incision.cpp operation.cpp tearing.cpp tools.cpp
  LAYERS bodies)
