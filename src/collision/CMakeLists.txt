choron_layer(collision HOT
  SOURCES ball_search.cpp broad_phase.cpp collider.cpp collision_mesh.cpp collision_shape.cpp
    contact_pair.cpp convex_manifold.cpp convex_polytope.cpp edge_search.cpp
    flat_faces.cpp half_space_manifold.cpp lips.cpp mesh_manifold.cpp mesh_overlap.cpp mesh_pair.cpp
    mesh_proximities.cpp point_search.cpp point_tree.cpp reduction.cpp separating_axis.cpp
    soft_surface.cpp surface_samples.cpp swept_mesh.cpp
  LAYERS bodies)
