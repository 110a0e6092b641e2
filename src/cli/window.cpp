#include "app/app.h"
#include "cli/commands.h"
#include "cli/source.h"
#include "scene/load.h"

namespace choron::cli {

void open_window(const SceneArguments& arguments) {
    const std::string source(arguments.scene.empty() ? kDefaultScene : arguments.scene);
    std::optional<OpenedRecording> opened;
    if (is_recording_file(source)) opened = read_recording(arguments);

    App app(opened ? *Footage::of(opened->recording)->moment(0).scene
                   : load_scene(source, {.mesh = arguments.mesh}));
    if (opened) app.sandbox().watch(*opened);
    while (app.is_open()) app.frame();
}

}  // namespace choron::cli
