#include "app/app.h"
#include "cli/commands.h"
#include "scene/load.h"

namespace choron::cli {

void open_window(const SceneArguments& arguments) {
    const std::string source(arguments.scene.empty() ? kDefaultScene : arguments.scene);
    App app(load_scene(source, {.mesh = arguments.mesh}));
    while (app.is_open()) app.frame();
}

}  // namespace choron::cli
