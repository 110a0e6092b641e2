choron_layer(world
  SOURCES collision_world.cpp constraints.cpp fast_impacts.cpp group.cpp group_attachments.cpp
    group_cache.cpp group_gpu.cpp group_search.cpp group_stages.cpp grouping.cpp joint_step.cpp
    measures.cpp penetration.cpp true_surface.cpp world.cpp
  LAYERS collision cutting gpu)
