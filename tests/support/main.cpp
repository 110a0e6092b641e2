#include <gmock/gmock.h>

#include "base/parallel.h"

// ctest runs a test on each core, so a test has one thread unless it asks for more.
int main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    int status = 0;
    choron::with_threads(1, [&] { status = RUN_ALL_TESTS(); });
    return status;
}
