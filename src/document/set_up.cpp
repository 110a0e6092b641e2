#include "document/set_up.h"

#include <algorithm>
#include <map>

#include "scene/load.h"
#include "scene/reading/scene_reader.h"
#include "scene/reading/shape_reader.h"

namespace choron {
namespace {

std::string layout_of(const TableText& body) {
    std::string layout;
    for (const char* key : {"shape", "position", "rotation", "velocity", "spin", "stretch", "pin"})
        layout += body.value(key).value_or("") + "\n";
    return layout;
}

/// Finds what can be used again of earlier builds.
class BodyMaker {
public:
    explicit BodyMaker(const BuiltBodies& known) {
        for (const auto& built : known) {
            by_id_[built->entry.id] = built;
            if (!built->spec.shape.saved) shapes_[built->shape] = built->spec.shape;
        }
    }

    ShapeSpec shape_of(const SceneText::Entry& entry, const Table& table) {
        if (const auto same = unchanged(entry)) return same->spec.shape;
        if (entry.saved) return saved_shape(*entry.saved);
        const auto known = shapes_.find(entry.table.value("shape").value_or(""));
        return known == shapes_.end() ? read_shape(table) : known->second;
    }

    std::shared_ptr<const BuiltBody> make(SceneText::Entry& entry, BodySpec spec) {
        if (auto same = unchanged(entry)) return same;
        const std::string shape = entry.table.value("shape").value_or("");
        if (!spec.shape.saved) {
            ShapeSpec& meshed = shapes_.try_emplace(shape, spec.shape).first->second;
            if (!meshed.at_rest) meshed.at_rest = std::make_shared<Body>(rest_body(meshed));
            spec.shape.at_rest = meshed.at_rest;
        } else if (!entry.saved) {
            entry.saved = std::make_shared<Body>(*spec.shape.saved);
        }
        Body body = make_body(spec);
        return std::make_shared<BuiltBody>(
            BuiltBody{entry, shape, layout_of(entry.table), std::move(spec), std::move(body)});
    }

private:
    std::shared_ptr<const BuiltBody> unchanged(const SceneText::Entry& entry) const {
        const auto found = by_id_.find(entry.id);
        return found != by_id_.end() && found->second->entry == entry ? found->second : nullptr;
    }

    std::map<BodyId, std::shared_ptr<const BuiltBody>> by_id_;
    std::map<std::string, ShapeSpec> shapes_;
};

/// Ids ascend as numbers do, so whatever is in the order of either stays so.
void give_ids(const SceneText& text, const BuiltBodies& bodies, State& state) {
    const auto rename = [&](BodyId& number) {
        if (number < 0) return;
        const auto count = static_cast<BodyId>(bodies.size());
        number = number < count ? bodies[number]->entry.id : text.next_body_id() + number - count;
    };
    for (Body& body : state.bodies) {
        rename(body.id);
        for (Piece& piece : body.pieces) {
            for (CachedContact& contact : piece.cache.contacts) rename(contact.other.body);
        }
    }
    for (Joint& joint : state.joints) {
        for (JointEnd& end : joint.ends) rename(end.body);
    }
    state.next_body_id = text.next_body_id();
}

}  // namespace

SetUp::SetUp(SceneText own_text, const BuiltBodies& known) : text(std::move(own_text)) {
    BodyMaker maker(known);
    const std::vector<SceneText::Entry*> entries = text.list("body");
    const SceneSpec spec = read_scene(text.text(), text.file(), [&](const Table& shape, int i) {
        return maker.shape_of(*entries.at(i), shape);
    });
    std::vector<Body> made;
    made.reserve(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        Body& body =
            made.emplace_back(bodies.emplace_back(maker.make(*entries[i], spec.bodies[i]))->body);
        body.name = spec.bodies[i].name;  // these two may depend on its number
        body.look = spec.bodies[i].look;
    }
    scene = assemble(spec, std::move(made));
    give_ids(text, bodies, scene.start);
}

const BuiltBody* SetUp::find(BodyId id) const {
    const Body* body = scene.start.find_body(id);
    return body == nullptr ? nullptr : bodies[body - scene.start.bodies.data()].get();
}

const BuiltBody& SetUp::built(BodyId id) const {
    if (const BuiltBody* own = find(id)) return *own;
    throw Error("that body is no longer in the scene");
}

std::shared_ptr<const SetUp> Transaction::built() {
    if (text == built_->text) return built_;
    built_ = std::make_shared<SetUp>(text, known_);
    text = built_->text;
    known_ = built_->bodies;
    return built_;
}

}  // namespace choron
