#include "app/app.h"
#include "cli/commands.h"
#include "cli/source.h"
#include "scene/load.h"

namespace choron::cli {

void open_window(const SceneArguments& arguments) {
    const std::string source(arguments.scene.empty() ? kDefaultScene : arguments.scene);
    std::optional<OpenedRecording> opened;
    if (is_recording_file(source)) opened = read_recording(arguments);

    LoadOptions options = load_options(arguments);
    if (options.import.scale == 1.0) options.import.size = kShownSize;
    App app(opened ? *Footage::of(opened->recording)->moment(0).scene
                   : load_scene(source, options));
    app.sandbox().import = options.import;
    if (opened) {
        app.sandbox().watch(*opened);
    } else {
        app.sandbox().loader.watch({{source, options}});
    }
    while (app.is_open()) app.frame();
}

}  // namespace choron::cli
