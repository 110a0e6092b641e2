#include <algorithm>
#include <cmath>

#include "archive/store.h"

namespace choron {

static void store(Archive& archive, Grip& grip) {
    archive(grip.centre, grip.reach, grip.vertices, grip.shapes);
    archive.require(grip.reach > 0.0 && !grip.vertices.empty() &&
                    grip.vertices.size() == grip.shapes.size());
}

static void store(Archive& archive, JointEnd& end) {
    archive(end.body, end.piece, end.rest.axes, end.rest.origin, end.foothold);
    store_if_any(archive, end.solid);
    store_if_any(archive, end.grip);
    if (!archive.is_reading()) return;
    archive.require(
        std::isfinite(end.rest.axes.sum() + end.rest.origin.sum() + end.foothold.sum()));
    archive.require(!end.grip ||
                    (end.solid && std::ranges::all_of(end.grip->vertices, [&](int vertex) {
                         return vertex >= 0 && vertex < end.solid->mesh.vertex_count();
                     })));
}

static void store(Archive& archive, Joint::Motor& motor) {
    archive(motor.speed, motor.max_force);
    archive.require(motor.max_force > 0.0);
}

void store(Archive& archive, Joint& joint) {
    store_choice(archive, joint.type, kJointNames.size());
    archive(joint.ends, joint.lever, joint.collides, joint.limits, joint.motor, joint.breaks_at,
            joint.length, joint.stiffness, joint.damping, joint.travel, joint.is_broken,
            joint.force, joint.peak_load, joint.multipliers);
    archive.require(!joint.ends[0].is_world() && joint.ends[0].body != joint.ends[1].body &&
                    joint.lever > 0.0);
}

}  // namespace choron
