#include "dynamics/gauss_seidel.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "bodies/tolerances.h"

namespace choron {
namespace {

/// Rows that push in no sweep are looked at in only one of so many.
constexpr int kFullSweepInterval = 3;

/// W r, for the spin W.
[[gnu::always_inline]] inline Vec4 swept(const Bivector& w, const Vec4& r) {
    return {-w[kXY] * r[1] - w[kXZ] * r[2] - w[kXW] * r[3],
            w[kXY] * r[0] - w[kYZ] * r[2] - w[kYW] * r[3],
            w[kXZ] * r[0] + w[kYZ] * r[1] - w[kZW] * r[3],
            w[kXW] * r[0] + w[kYW] * r[1] + w[kZW] * r[2]};
}

struct MovingBody {
    [[gnu::always_inline]] Vec4 motion_at(const Vec4& arm) const {
        return shift + swept(turn, arm);
    }

    [[gnu::always_inline]] Bivector turn_under(const Vec4& arm, const Vec4& force) const {
        const Bivector torque = wedge(arm, force);
        return mobility.col(0) * torque[0] + mobility.col(1) * torque[1] +
               mobility.col(2) * torque[2] +
               (mobility.col(3) * torque[3] + mobility.col(4) * torque[4] +
                mobility.col(5) * torque[5]);
    }

    [[gnu::always_inline]] void push(const Vec4& arm, const Vec4& force) {
        shift += inverse_mass * force;
        turn += turn_under(arm, force);
    }

    Vec4 shift = Vec4::Zero();
    Bivector turn = Bivector::Zero();
    double inverse_mass = 0.0;
    Mat6 mobility = Mat6::Zero();

    Mat4 spread = Mat4::Zero();
    double boost = 1.0;  ///< of its inertia
};

/// A row that has pushed, with what its updates need.
struct LiveRow {
    MovingBody* first;
    MovingBody* second;
    std::array<Vec4, 2> arms;
    Vec4 error;  ///< with no motion and no force
    Vec4 normal;
    Vec4 friction_force;
    Vec4 slip_by_normal_force;
    double normal_force;
    ForceRange range;
    double friction;
    double compliance;
    double normal_stiffness;
    double slip_stiffness;
    double inverse_slop;
    int row;
};

struct Relaxation {
    std::vector<MovingBody> bodies;  ///< the last is the world
    std::vector<LiveRow> live;
    std::vector<int> idle;
    std::vector<double> loads;
};

class GaussSeidel {
public:
    GaussSeidel(std::span<RigidModel> models, std::span<ConstraintRow> rows, Relaxation& work)
        : models_(models),
          rows_(rows),
          bodies_(work.bodies),
          live_(work.live),
          idle_(work.idle),
          loads_(work.loads) {
        bodies_.resize(models.size() + 1);
        bodies_.back() = {};
        for (std::size_t i = 0; i < models.size(); ++i) set_up(models[i], bodies_[i]);
        live_.clear();
        idle_.clear();
        for (int i = 0; i < std::ssize(rows); ++i) {
            if (rows[i].force.isZero(0.0) && !rows[i].normal.isZero(0.0) &&
                !rows[i].range.can_pull()) {
                idle_.push_back(i);
                continue;
            }
            const LiveRow& row = bring_to_life(i);
            row.first->push(row.arms[0], rows[i].force);
            row.second->push(row.arms[1], -rows[i].force);
        }
        if (!condition()) {
            for (LiveRow& row : live_) find_stiffness(row);
        }
    }

    double run(int most_sweeps) {
        double worst = 0.0;
        for (int sweep = 0; sweep < most_sweeps; ++sweep) {
            if (sweep == 2 * kFullSweepInterval) condition();
            const bool is_full = sweep % kFullSweepInterval == 0 || worst < kSolverTolerance;
            worst = 0.0;
            for (LiveRow& row : live_) worst = std::max(worst, update(row));
            if (is_full) worst = std::max(worst, try_idle_rows());
            worst = std::sqrt(worst);
            if (is_full && worst < kSolverTolerance) break;
        }
        for (const LiveRow& row : live_)
            rows_[row.row].force = row.normal_force * row.normal + row.friction_force;
        for (std::size_t i = 0; i < models_.size(); ++i)
            models_[i].motion << bodies_[i].shift, bodies_[i].turn;
        return worst;
    }

private:
    static void set_up(const RigidModel& model, MovingBody& body) {
        body.boost = 1.0;
        body.inverse_mass = 1.0 / model.mass;
        body.mobility = model.mobility;
        body.shift.setZero();
        body.turn.setZero();
        body.spread = turning_spread(model.mobility);
    }

    MovingBody& body_of(const ConstraintRow& row, int side) {
        return row.bodies[side] == ConstraintRow::kNoBody ? bodies_.back()
                                                          : bodies_[row.bodies[side]];
    }

    LiveRow& bring_to_life(int index) {
        const ConstraintRow& row = rows_[index];
        const double normal_force = row.force.dot(row.normal);
        return live_.emplace_back(LiveRow{.first = &body_of(row, 0),
                                          .second = &body_of(row, 1),
                                          .arms = row.arms,
                                          .error = row.error,
                                          .normal = row.normal,
                                          .friction_force = row.force - normal_force * row.normal,
                                          .slip_by_normal_force = Vec4::Zero(),
                                          .normal_force = normal_force,
                                          .range = row.range,
                                          .friction = row.normal.isZero(0.0) ? -1.0 : row.friction,
                                          .compliance = row.compliance,
                                          .inverse_slop = 1.0 / row.slop,
                                          .row = index});
    }

    // Across the normal one number serves all directions. It is under 2 / (largest eigenvalue).
    static void find_stiffness(LiveRow& row) {
        const double own = row.compliance + row.first->inverse_mass + row.second->inverse_mass;
        Vec4 response = Vec4::Zero();
        double trace = 0.0;
        for (const int side : {0, 1}) {
            const MovingBody& body = side == 0 ? *row.first : *row.second;
            response += swept(body.turn_under(row.arms[side], row.normal), row.arms[side]);
            trace += row.arms[side].dot(body.spread * row.arms[side]);
        }
        const double along = row.normal.dot(response);
        row.slip_by_normal_force = response - along * row.normal;
        row.normal_stiffness = 1.0 / (own + along);
        row.slip_stiffness = 1.0 / (own + 0.6 * (trace - along));
    }

    /// Returns whether it changed any inertia.
    bool condition() {
        loads_.assign(bodies_.size(), 0.0);
        for (const LiveRow& row : live_) {
            loads_[row.first - bodies_.data()] += row.normal_force / 2.0;
            loads_[row.second - bodies_.data()] += row.normal_force / 2.0;
        }
        const double heaviest = std::ranges::max(models_, {}, &RigidModel::mass).mass;
        bool has_changed = false;
        for (std::size_t i = 0; i < models_.size(); ++i) {
            const RigidModel& model = models_[i];
            MovingBody& body = bodies_[i];
            const double boost = model.boost_under(loads_[i], heaviest);
            if (boost <= body.boost) continue;
            const double share = std::exchange(body.boost, boost) / boost;
            body.shift = share * body.shift + (1.0 - share) * model.motion.head<4>();
            body.turn = share * body.turn + (1.0 - share) * model.motion.tail<6>();
            body.inverse_mass *= share;
            body.mobility *= share;
            body.spread *= share;
            has_changed = true;
        }
        if (!has_changed) return false;
        for (LiveRow& row : live_) find_stiffness(row);
        return true;
    }

    /// Returns the square of its correction, in slops.
    [[gnu::always_inline]] double update(LiveRow& row) const {
        const Vec4 error =
            row.error + row.first->motion_at(row.arms[0]) - row.second->motion_at(row.arms[1]);
        const double height = row.normal.dot(error);
        const double normal_force = row.range.clamp(
            row.normal_force - row.normal_stiffness * (height + row.compliance * row.normal_force));
        const bool is_contact = row.friction >= 0.0;
        if (is_contact && normal_force == 0.0 && row.normal_force == 0.0) return 0.0;

        const double more = normal_force - row.normal_force;
        const Vec4 slip = error - height * row.normal + more * row.slip_by_normal_force +
                          row.compliance * row.friction_force;
        Vec4 friction_force = row.friction_force - row.slip_stiffness * slip;
        const double limit = row.friction * normal_force;
        if (const double squared = friction_force.squaredNorm();
            is_contact && squared > limit * limit)
            friction_force *= limit / std::sqrt(squared);

        const Vec4 change = more * row.normal + friction_force - row.friction_force;
        row.normal_force = normal_force;
        row.friction_force = friction_force;
        row.first->push(row.arms[0], change);
        if (row.second->inverse_mass > 0.0) row.second->push(row.arms[1], -change);
        const double scale = row.inverse_slop / row.normal_stiffness;
        return scale * scale * change.squaredNorm();
    }

    double try_idle_rows() {
        double worst = 0.0;
        std::erase_if(idle_, [&](int index) {
            const ConstraintRow& row = rows_[index];
            const Vec4 error = row.error + body_of(row, 0).motion_at(row.arms[0]) -
                               body_of(row, 1).motion_at(row.arms[1]);
            if (row.normal.dot(error) >= 0.0) return false;
            LiveRow& own = bring_to_life(index);
            find_stiffness(own);
            worst = std::max(worst, update(own));
            return true;
        });
        return worst;
    }

    std::span<RigidModel> models_;
    std::span<ConstraintRow> rows_;
    std::vector<MovingBody>& bodies_;
    std::vector<LiveRow>& live_;
    std::vector<int>& idle_;
    std::vector<double>& loads_;
};

}  // namespace

Mat4 turning_spread(const Mat6& mobility) {
    Mat4 spread = Mat4::Zero();
    for (int entry = 0; entry < 36; ++entry) {
        const auto [i, j] = kPlaneAxes[entry % 6];
        const auto [k, l] = kPlaneAxes[entry / 6];
        if (j == l) spread(i, k) += mobility(entry);
        if (i == k) spread(j, l) += mobility(entry);
        if (j == k) spread(i, l) -= mobility(entry);
        if (i == l) spread(j, k) -= mobility(entry);
    }
    return spread;
}

double relax(std::span<RigidModel> models, std::span<ConstraintRow> rows, int most_sweeps) {
    thread_local Relaxation workspace;
    return GaussSeidel(models, rows, workspace).run(most_sweeps);
}

}  // namespace choron
