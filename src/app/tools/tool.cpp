#include "app/tools/tool.h"

namespace choron {

double Tool::cell_size(BodyId body) const {
    const Body* own = state().find_body(body);
    return own == nullptr || own->pieces.empty() ? 0.0 : own->pieces.front().solid->cell_size;
}

StrokeId Tool::new_stroke() {
    static StrokeId last = kNoStroke;
    return ++last;
}

}  // namespace choron
