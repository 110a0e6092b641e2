#pragma once

#include "app/controls.h"

namespace choron {

/// The picture's quality, the text's size, and the keys.
class SettingsPage {
public:
    void draw(Preferences& preferences, Controls& controls);

private:
    double text_size_ = 1.0;  ///< is taken over once the slider is let go, or it would move away
    bool is_sizing_ = false;
};

}  // namespace choron
