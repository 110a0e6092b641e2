// Drops a 4D jelly, cuts it in two, and pulls one half out of sight along w.
#include <choron/choron.h>

#include <iostream>

int main() try {
    choron::api::World world("friction = 0.4");
    const auto jelly = world.add_body(R"(
        shape = { type = "box", size = [1, 1, 1, 1], cells = [3, 3, 3, 3] }
        position = [0, 0.8, 0, 0]
        material = { model = "stable-neo-hookean", young = 2e5 }
    )");
    world.step(60);
    std::cout << "It shows " << world.slice().volume << " m^3 at w = 0.\n";

    world.cut({.normal = {1, 0, 0, 0}, .offset = 0.1}, 0.5);
    world.step(30);
    for (const auto& piece : world.body(jelly).pieces)
        std::cout << "A piece has " << piece.rest_volume << " m^4.\n";

    const auto hand = world.grab({0.6, 0.3, 0, 0.5});
    world.move(hand, {1.5, 0.3, 0, 3}, 90);
    world.step(120);
    world.release(hand);
    std::cout << "Now it shows " << world.slice().volume << " m^3.\n";
} catch (const choron::api::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
