choron_layer(physics HOT
  SOURCES body.cpp caged.cpp grab.cpp history.cpp measures.cpp rigid_motion.cpp rigid_shape.cpp
    state.cpp strain.cpp world.cpp
    contact/ball_encounter.cpp contact/contacts.cpp contact/encounter.cpp contact/floor.cpp
    contact/hull.cpp contact/indenter.cpp contact/meeting.cpp contact/overlap.cpp contact/party.cpp
    contact/penetration.cpp contact/sprung_bodies.cpp contact/sprung_hessian.cpp contact/swept_hull.cpp
    cutting/blade.cpp cutting/incision.cpp cutting/operation.cpp cutting/tearing.cpp
    cutting/tools.cpp
    elasticity/bending.cpp elasticity/reference_elasticity.cpp elasticity/simd_elasticity.cpp
    elasticity/viscosity.cpp
    solver/island.cpp solver/mover.cpp solver/rigid_step.cpp
    solver/lbfgs.cpp solver/newton_step.cpp solver/newton_system.cpp solver/piece_step.cpp
    solver/piece_system.cpp solver/projective_step.cpp solver/system_cache.cpp
    solver/system_matrix.cpp
  LAYERS linalg materials snapshot)
choron_simd_sources(choron_physics elasticity/element_kernel.cpp)
