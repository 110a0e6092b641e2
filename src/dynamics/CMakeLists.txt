choron_layer(dynamics HOT
  SOURCES augmented_lagrangian.cpp block_system.cpp constraint_solver.cpp gauss_seidel.cpp
    impact.cpp island.cpp island_soft.cpp lbfgs.cpp newton_step.cpp newton_system.cpp
    piece_system.cpp projective_step.cpp rigid_step.cpp soft_constraint_solver.cpp soft_step.cpp
    sweep_schedule.cpp system_cache.cpp system_matrix.cpp
    elasticity/bending.cpp elasticity/chunk_plan.cpp
    elasticity/reference_elasticity.cpp elasticity/simd_elasticity.cpp
    elasticity/small_strain_elasticity.cpp
    elasticity/rest_stiffness.cpp elasticity/viscosity.cpp
  LAYERS bodies)
choron_simd_sources(choron_dynamics elasticity/element_kernel.cpp)
