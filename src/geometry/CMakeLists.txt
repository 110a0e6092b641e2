choron_layer(geometry
  SOURCES adjacency.cpp box_tree.cpp cage.cpp cage_cells.cpp coarsening.cpp cut_mesh.cpp grid.cpp
    locate.cpp mesh.cpp nearest_point.cpp paint.cpp
    polytope.cpp refine.cpp regular_polytopes.cpp shapes.cpp
    slicer.cpp surface.cpp triangle_mesh.cpp validate.cpp
    cutting/cell.cpp cutting/cut.cpp cutting/face_lattice.cpp cutting/face_lattice_check.cpp
    cutting/face_lattice_part.cpp cutting/one_ring.cpp cutting/resurface.cpp cutting/separate.cpp
    cutting/split_vertices.cpp
  LAYERS math)
