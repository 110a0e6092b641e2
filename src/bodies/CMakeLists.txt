choron_layer(bodies
  SOURCES affine_fragment.cpp blade.cpp body.cpp caged.cpp grab.cpp grip.cpp history.cpp indenter.cpp
    inertia.cpp joining.cpp joint_rows.cpp plasticity.cpp pose.cpp rigid_motion.cpp set_kind.cpp
    skin.cpp sleep.cpp solid.cpp state.cpp strain.cpp
  LAYERS geometry linalg materials)
