choron_layer(recording
  SOURCES clip.cpp frame_source.cpp recorded_step.cpp motion.cpp recorder.cpp recording.cpp
    recording_file.cpp store_edits.cpp store_scene.cpp
  LAYERS editing)
