choron_layer(geometry
  SOURCES adjacency.cpp mesh.cpp nearest_point.cpp polytope.cpp refine.cpp regular_polytopes.cpp
    shapes.cpp slicer.cpp surface.cpp triangle_mesh.cpp validate.cpp
  LAYERS math)
