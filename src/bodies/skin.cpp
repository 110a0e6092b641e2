#include "bodies/skin.h"

#include <atomic>

namespace choron {

Revision new_revision() {
    static std::atomic<Revision> last = 0;
    return ++last;
}

}  // namespace choron
