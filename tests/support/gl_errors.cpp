// Gives the tests of a program debug contexts, and fails the test in which a driver finds an error.

#include <gtest/gtest.h>

#include "gl/debug.h"

namespace choron::test {
namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): as with every test's own registration
const GlErrorListener kFailsOnGlErrors([](std::string_view message) {
    ADD_FAILURE() << "OpenGL: " << message;
});

}  // namespace
}  // namespace choron::test
