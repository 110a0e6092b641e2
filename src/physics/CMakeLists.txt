choron_layer(physics
  SOURCES body.cpp grab.cpp measures.cpp rigid_motion.cpp state.cpp world.cpp
    contact/floor.cpp contact/link.cpp
    elasticity/reference_elasticity.cpp elasticity/simd_elasticity.cpp
    solver/lbfgs.cpp solver/piece_step.cpp solver/piece_system.cpp
  LAYERS linalg materials snapshot)
choron_simd_sources(choron_physics elasticity/arap_kernel.cpp)
