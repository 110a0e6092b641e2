#pragma once

#include <memory>
#include <string>
#include <vector>

#include "document/scene_text.h"
#include "scene/body_spec.h"
#include "scene/scene.h"

namespace choron {

using BodyIds = std::vector<BodyId>;

/// What one [[body]] table makes. Set-ups share it while the table stays as it is.
struct BuiltBody {
    SceneText::Entry entry;
    std::string shape;   ///< the text of that key
    std::string layout;  ///< and of all that decides where it is and how it moves
    BodySpec spec;
    Body body;
};

using BuiltBodies = std::vector<std::shared_ptr<const BuiltBody>>;

/// A scene's text, and the scene that it gives. That is what `load_scene` gives for the same text,
/// but that the bodies have their entries' ids.
struct SetUp {
    /// Nothing that is among the `known` is meshed again. Throws if the text is no scene.
    SetUp(SceneText own_text, const BuiltBodies& known);

    /// Null if it is gone.
    const BuiltBody* find(BodyId id) const;

    /// Both throw if it is.
    const BuiltBody& built(BodyId id) const;
    const Body& body(BodyId id) const { return *scene.start.find_body(built(id).entry.id); }

    SceneText text;
    BuiltBodies bodies;
    Scene scene;
};

/// An edit under way. It is made on a copy, so one that fails changes nothing.
class Transaction {
public:
    explicit Transaction(std::shared_ptr<const SetUp> before)
        : text(before->text), known_(before->bodies), built_(std::move(before)) {}

    /// What the text gives as it is now. Throws if that is no scene.
    std::shared_ptr<const SetUp> built();

    /// What it last gave. Joints can be rewritten by this while their bodies are half moved.
    const SetUp& last_built() const { return *built_; }

    /// Spares the next build the meshing of a shape.
    void know(std::shared_ptr<const BuiltBody> body) { known_.push_back(std::move(body)); }

    SceneText text;
    BodyIds restated;  ///< taken over from a running world, where they are now to be as set up

private:
    BuiltBodies known_;
    std::shared_ptr<const SetUp> built_;
};

}  // namespace choron
