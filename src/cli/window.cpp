#include "app/app.h"
#include "cli/commands.h"
#include "cli/source.h"
#include "scene/load.h"

namespace choron::cli {

void open_window(const SceneArguments& arguments) {
    PreferencesFile preferences(usual_preferences_path());
    const bool is_first_run =
        !preferences.values.has_seen_tour && arguments.scene.empty() && arguments.mesh.empty();
    const std::string_view usual = is_first_run ? kFirstLesson : kDefaultScene;
    const std::string source(arguments.scene.empty() ? usual : arguments.scene);
    std::optional<OpenedRecording> opened;
    if (is_recording_file(source)) opened = read_recording(arguments);

    LoadOptions options = load_options(arguments);
    if (options.import.scale == 1.0) options.import.size = kShownSize;
    App app(opened ? Document::of(*FrameSource::of(opened->recording)->recorded(0).scene)
                   : Document::open(source, options),
            std::move(preferences));
    app.files().import = options.import;
    if (opened) {
        app.sessions().watch(*opened);
    } else {
        app.files().note_origin({source, options});
    }
    while (app.is_open()) app.frame();
}

}  // namespace choron::cli
