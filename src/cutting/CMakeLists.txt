choron_layer(cutting
  SOURCES incision.cpp operation.cpp severing.cpp tearing.cpp tools.cpp
  LAYERS bodies)
