choron_layer(recording
  SOURCES clip.cpp footage.cpp moment.cpp motion.cpp recorder.cpp recording.cpp
    recording_file.cpp store_edits.cpp store_scene.cpp
  LAYERS editing)
