// What a graphics driver keeps in its globals would count as leaked once the driver is unloaded.
// So under AddressSanitizer no library is.

#include <dlfcn.h>

extern "C" [[gnu::visibility("default")]] int dlclose(void* /*library*/) noexcept {
    return 0;
}
