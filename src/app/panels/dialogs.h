#pragma once

#include "app/document_files.h"
#include "app/exporter.h"
#include "app/input.h"
#include "app/panels/file_browser.h"

namespace choron {

/// Any question, or else any choice of a file, or else the progress of any export. The rest of the
/// window waits for them.
class Dialogs {
public:
    void draw(Messages& messages, DocumentFiles& files, Exporter& exporter, const Viewport& area);

private:
    FileBrowser browser_;
    bool is_browsing_ = false;
};

}  // namespace choron
