choron_layer(physics
  SOURCES body.cpp caged.cpp grab.cpp history.cpp measures.cpp rigid_motion.cpp state.cpp strain.cpp world.cpp
    contact/floor.cpp contact/indenter.cpp contact/link.cpp
    cutting/blade.cpp cutting/incision.cpp cutting/operation.cpp cutting/tearing.cpp
    cutting/tools.cpp
    elasticity/bending.cpp elasticity/reference_elasticity.cpp elasticity/simd_elasticity.cpp
    elasticity/viscosity.cpp
    solver/lbfgs.cpp solver/newton_step.cpp solver/newton_system.cpp solver/piece_step.cpp
    solver/piece_system.cpp solver/projective_step.cpp solver/system_cache.cpp
    solver/system_matrix.cpp
  LAYERS linalg materials snapshot)
choron_simd_sources(choron_physics elasticity/element_kernel.cpp)
