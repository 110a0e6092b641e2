#include "gpu/packed_run.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <map>
#include <numeric>
#include <tuple>

#include "bodies/tolerances.h"
#include "dynamics/gauss_seidel.h"
#include "linalg/point_sums.h"
#include "math/decompositions.h"

namespace choron::gpu {
namespace {

/// How much heavier than their piece its pinned vertices are taken to be. Floats allow no more.
constexpr double kFloatPinMassRatio = 1e4;

/// A row with more terms than this has its local compliance to itself.
constexpr std::size_t kMostNarrowTerms = 40;

/// The rows between two bodies make at least so many batches, so that a few go one at a time.
constexpr std::size_t kLeastBatches = 16;

/// Where sweeps converge slowly, an island gets as many as visit this many batches.
constexpr int kVisitBudget = 160;
constexpr int kLeastSweeps = 4;
constexpr int kMostSweeps = 40;

Motion motion_record(const Vec10& q) {
    return {spin_matrix(q.tail<6>()).cast<float>(), q.head<4>().cast<float>()};
}

template <class Record>
void append_record(std::vector<int>& lists, const Record& record) {
    const auto words = std::bit_cast<std::array<int, sizeof(Record) / sizeof(int)>>(record);
    lists.insert(lists.end(), words.begin(), words.end());
}

/// Deals out rows between the same two bodies in batches that share no vertex. Neighbours go to
/// different ones, so that each batch is spread over the whole manifold.
std::vector<std::vector<Constraint*>> colour_rows(std::span<Constraint* const> rows) {
    const std::size_t size = std::clamp<std::size_t>(rows.size() / kLeastBatches, 1, kGroup);
    const std::size_t stride = (rows.size() + size - 1) / size;
    std::deque<Constraint*> waiting;
    for (std::size_t first = 0; first < stride; ++first) {
        for (std::size_t i = first; i < rows.size(); i += stride) waiting.push_back(rows[i]);
    }

    std::array<std::vector<std::size_t>, 2> last_batch;  // that had each vertex, from 1
    const auto for_each_vertex = [&](const Constraint& row, const auto& use) {
        for (const Anchor& anchor : row.anchors) {
            auto& own = last_batch[anchor.body == row.anchors[0].body ? 0 : 1];
            if (!anchor.point.terms.empty()) own.resize(anchor.body->piece().x().cols());
            for (const VertexWeight& term : anchor.point.terms) use(own[term.vertex]);
        }
    };
    std::vector<std::vector<Constraint*>> batches;
    while (!waiting.empty()) {
        std::vector<Constraint*>& batch = batches.emplace_back();
        for (std::size_t untried = waiting.size(); untried > 0 && batch.size() < size; --untried) {
            Constraint* const row = waiting.front();
            waiting.pop_front();
            bool is_free = true;
            for_each_vertex(*row, [&](std::size_t last) { is_free &= last != batches.size(); });
            if (is_free) {
                for_each_vertex(*row, [&](std::size_t& last) { last = batches.size(); });
                batch.push_back(row);
            } else {
                waiting.push_back(row);
            }
        }
    }
    return batches;
}

/// As in `SoftConstraintSolver::solve`.
bool converges_slowly(const Island& island) {
    const auto is_lasting = [](const Constraint& own) { return own.is_equality() || own.is_joint; };
    const auto [heaviest, lightest] =
        std::ranges::minmax(island.members(), {}, &SolverBody::inertial_compliance);
    return island.members().size() > island.soft_members().size() ||
           std::ranges::any_of(island.constraints, is_lasting) ||
           lightest->inertial_compliance() > kLargestMassRatio * heaviest->inertial_compliance();
}

}  // namespace

PackedRun::PackedRun(std::span<const IslandRun> runs, double unit_stiffness, int first_force,
                     const FindResident& find_resident)
    : island_count(static_cast<int>(runs.size())), unit_(unit_stiffness) {
    std::vector<IslandRecord> records;
    for (const IslandRun& run : runs) {
        const std::span<SolverBody* const> members = run.island->members();
        for (SolverBody* member : members) {
            Body& body = bodies.emplace_back(
                Body{.iterations = run.iterations, .island = static_cast<int>(records.size())});
            fields.emplace_back();
            shifts.emplace_back();
            if (member->is_soft()) {
                auto& step = static_cast<GpuStep&>(*member);
                add_soft_body(step, find_resident(step.system()), body);
            } else {
                add_rigid_body(static_cast<RigidStep&>(*member), *run.island, body);
            }
        }
        records.push_back({.first_body = static_cast<int>(members_.size()),
                           .body_count = static_cast<int>(members.size()),
                           .row_forces = first_force});
        members_.insert(members_.end(), members.begin(), members.end());
    }
    bodies.emplace_back();

    lists.resize(records.size() * sizeof(IslandRecord) / sizeof(int));
    for (std::size_t i = 0; i < runs.size(); ++i) add_rows(runs[i], records[i]);
    std::memcpy(lists.data(), records.data(), std::span(records).size_bytes());
}

void PackedRun::add_soft_body(GpuStep& step, const Resident& resident, Body& body) {
    const PieceSystem& system = step.system();
    const PieceSystem::Inputs& inputs = system.inputs();
    const Solid& solid = *inputs.solid;
    const Points& guess = step.positions();
    const Eigen::Index count = guess.cols();
    const double per_mass = step.inverse_h2() / unit_;
    const double pin_mass =
        kFloatPinMassRatio * system.mass() / std::max<double>(1, std::ssize(inputs.pinned));

    body.vertex_count = static_cast<int>(count);
    body.element_count = solid.mesh.element_count();
    body.coarse_count = resident.header.coarse_count;
    body.first_field = step.memory.first_field.value_or(0);
    body.first_element = resident.first_element;
    body.first_slot = std::exchange(slot_count, slot_count + 5 * body.element_count);
    body.first_word = resident.first_word;
    body.offsets = resident.header.offsets;
    body.is_clamped = system.is_clamped() ? 1 : 0;
    body.learns_from_coasting = step.learns_from_coasting() ? 1 : 0;
    body.may_restart = are_all_arap(inputs.materials) ? 0 : 1;
    body.pair_count = step.memory.pair_count;
    body.newest_pair = step.memory.newest_pair;
    body.step_scale = step.memory.step_scale;
    body.products = step.memory.products;

    Eigen::VectorXd anchored = system.masses();
    anchored(inputs.pinned).array() += pin_mass;
    for (const auto& [into, value] : std::initializer_list<std::pair<float*, double>>{
             {&body.weight_scale, resident.header.unit_weight / unit_},
             {&body.solve_scale, resident.header.matrix_scale * unit_},
             {&body.viscous_share, 1.0 - 1.0 / inputs.stiffening},
             {&body.mass, per_mass * system.mass()},
             {&body.anchored_mass, per_mass * anchored.sum()},
             {&body.size, solid.size},
             {&body.slop, kSlop * solid.size},
             {&body.rounding,
              system.precision() * std::max(1.0, solid.size / (8.0 * solid.cell_size))},
             {&body.total_weight, system.total_weight() / unit_},
             {&body.hard_pressure, kHardPress * solid.size * per_mass * system.mass()},
             {&body.softness, step.softness()}})
        *into = static_cast<float>(value);

    const Vec4& origin = origins_.emplace_back(mass_moments(guess, anchored).centre);
    const Points& shape = step.viscous_shape();
    const bool needs_start = body.learns_from_coasting != 0 || body.may_restart != 0;
    const Points aligned = needs_start ? step.aligned_start() : Points();
    const Points& start = needs_start ? aligned : guess;
    std::vector<Vector>& own = fields.back();
    own.resize(kWrittenFields * count);
    shifts.back().resize(count);
    for_each_range(count, kPointsAtOnce, [&](Eigen::Index first, Eigen::Index end) {
        for (Eigen::Index i = first; i < end; ++i) {
            const double compliance = unit_ * system.vertex_compliances()[i];
            const std::array<Vec4, kWrittenFields> values{
                guess.col(i) - origin, step.target().col(i) - guess.col(i), shape.col(i) - origin,
                start.col(i) - guess.col(i),
                Vec4(per_mass * system.masses()[i], per_mass * anchored[i], compliance,
                     compliance > 0.0 ? 1.0 : 0.0)};
            for (int k = 0; k < kWrittenFields; ++k) own[k * count + i] = values[k].cast<float>();
        }
    });
}

// See `SoftConstraintSolver::load_rigid_members`.
void PackedRun::add_rigid_body(RigidStep& step, const Island& island, Body& body) {
    const Vec4& origin = origins_.emplace_back(step.pose().position);
    const RigidModel model = step.model();
    Vec10 load = Vec10::Zero();
    double pushes = 0.0;
    for (const Constraint& own : island.constraints) {
        for (const int side : {0, 1}) {
            if (own.anchors[side].body != &step) continue;
            load +=
                (side == 0 ? 1.0 : -1.0) * wrench(own.anchors[side].position - origin, own.force);
            pushes += own.force.dot(own.normal) / 2.0;
        }
    }
    const double heaviest =
        1.0 / std::ranges::min(island.members(), {}, &SolverBody::inertial_compliance)
                  ->inertial_compliance();
    const double boost = model.boost_under(pushes, heaviest);

    // The spread of an inertia tensor is 2 S + tr S.
    const Mat4 spread = turning_spread(boost / unit_ * model.inertia);
    const auto [moments, axes] =
        symmetric_eigensystem((spread - spread.trace() / 6.0 * Mat4::Identity()) / 2.0);
    const Mat4 sums = moments.replicate<1, 4>() + moments.transpose().replicate<4, 1>();
    body.mobility = {.axes = axes.cast<float>(),
                     .planes = sums.cwiseMax(1e-7 * moments.sum()).cwiseInverse().cast<float>(),
                     .inverse_mass = static_cast<float>(unit_ / (boost * model.mass))};
    body.mass = static_cast<float>(model.mass / unit_);
    body.boost = static_cast<float>(boost);
    body.size = static_cast<float>(model.radius);
    body.slop = static_cast<float>(kSlop * model.radius);
    body.correction = motion_record(step.correction);
    body.driven = motion_record(model.motion_under(load));
}

Batch PackedRun::ends_of(const Constraint& constraint, int first_body) const {
    const auto& [first, second] = constraint.anchors;
    const auto world = static_cast<int>(members_.size());
    const auto index_of = [&](const Anchor& own) {
        return own.body != nullptr ? first_body + own.body->seat : world;
    };
    const std::array owners{index_of(first), index_of(second)};
    return {
        .is_broad = first.point.terms.size() + second.point.terms.size() > kMostNarrowTerms ? 1 : 0,
        .movers = first.body != second.body ? owners : std::array{world, world},
        .owners = owners};
}

// The world is the last body, so its rows end each sweep. It has two more turns after the last.
void PackedRun::add_rows(const IslandRun& run, IslandRecord& record) {
    std::map<std::tuple<int, int, std::size_t>, std::vector<Constraint*>> manifolds;
    for (std::size_t count = 0; Constraint & own : run.island->constraints) {
        const Batch ends = ends_of(own, record.first_body);
        manifolds[{ends.owners[1], ends.owners[0], ends.is_broad != 0 ? ++count : 0}].push_back(
            &own);
    }
    std::vector<Batch> batches;
    for (const auto& [key, manifold] : manifolds) {
        for (const std::vector<Constraint*>& batch : colour_rows(manifold)) {
            Batch& own = batches.emplace_back(ends_of(*batch.front(), record.first_body));
            own.first_row = static_cast<int>(rows.size());
            own.row_count = static_cast<int>(batch.size());
            for (Constraint* constraint : batch) add_row(*constraint, own, run.time_step);
        }
    }
    if (batches.empty()) return;
    record.batches = static_cast<int>(lists.size());
    record.batch_count = static_cast<int>(batches.size());
    for (const Batch& batch : batches) append_record(lists, batch);

    record.visits = static_cast<int>(lists.size());
    const int sweeps =
        std::clamp(converges_slowly(*run.island) ? kVisitBudget / record.batch_count : 0,
                   kLeastSweeps, kMostSweeps);
    const auto is_fixed = [&](const Batch& own) { return own.owners[1] == std::ssize(members_); };
    const int all_sweeps = sweeps + (is_fixed(batches.front()) ? 0 : 2);
    for (int visit = 0; visit < all_sweeps * record.batch_count; ++visit) {
        const int batch = visit % record.batch_count;
        if (visit < sweeps * record.batch_count || is_fixed(batches[batch])) lists.push_back(batch);
    }
    record.visit_count = static_cast<int>(lists.size()) - record.visits;
    most_batches = std::max(most_batches, record.batch_count);
    most_visits = std::max(most_visits, record.visit_count);
    for (int i = 0; i < record.body_count; ++i) add_terms_by_vertex(record.first_body + i, batches);
}

// See `SoftConstraintSolver::write_row`. Here all is measured from the guess.
void PackedRun::add_row(Constraint& constraint, const Batch& batch, double time_step) {
    constexpr double kUnbounded = 1e30;
    const auto bound = [&](double force) {
        return static_cast<float>(std::clamp(force / unit_, -kUnbounded, kUnbounded));
    };
    Row row{.normal = constraint.normal.cast<float>(),
            .friction = constraint.is_equality() ? -1.0F : static_cast<float>(constraint.friction),
            .least = bound(constraint.range.least),
            .most = bound(constraint.range.most),
            .compliance = static_cast<float>(unit_ * constraint.compliance)};
    Vec4 offset = free_error(constraint, time_step);
    for (const int side : {0, 1}) {
        const Anchor& anchor = constraint.anchors[side];
        const double sign = side == 0 ? 1.0 : -1.0;
        row.terms[side] = static_cast<int>(lists.size());
        if (anchor.body == nullptr) continue;
        Vec4 position = anchor.position - origins_[batch.owners[side]];
        if (anchor.body->is_soft()) {
            const auto& step = static_cast<const SoftStep&>(*anchor.body);
            const Vec4 move = anchor.point.at(step.positions()) - anchor.point.at(step.piece().x());
            offset += sign * move;
            position += move;
            for (const auto [vertex, weight] : anchor.point.terms)
                lists.insert(lists.end(), {vertex, word_of(sign * weight)});
            const double shared =
                batch.is_broad != 0 ? 0.0 : step.system().local_compliance(anchor.point);
            row.shared_compliance[side] = static_cast<float>(unit_ * shared);
            row.unshared_compliance[side] =
                static_cast<float>(unit_ * anchor.unshared_compliance(shared));
        }
        row.positions[side] = position.cast<float>();
    }
    row.terms[2] = static_cast<int>(lists.size());
    row.offset = offset.cast<float>();
    rows.push_back(row);
    forces.emplace_back((constraint.force / unit_).cast<float>());
    constraints_.push_back(&constraint);
}

/// The terms' transpose, so that each vertex can gather its forces: pairs of a row and a weight.
void PackedRun::add_terms_by_vertex(int body, std::span<const Batch> batches) {
    const auto for_each_term = [&](const auto& use) {
        for (const Batch& batch : batches) {
            const int first_side = batch.owners[0] == body ? 0 : 1;
            const int end_side = batch.owners[1] == body ? 2 : 1;
            for (int row = batch.first_row; row < batch.first_row + batch.row_count; ++row) {
                for (int i = rows[row].terms[first_side]; i < rows[row].terms[end_side]; i += 2)
                    use(lists[i], row, lists[i + 1]);
            }
        }
    };
    std::vector<int> next(bodies[body].vertex_count + 1);
    bodies[body].terms = static_cast<int>(lists.size());
    next[0] = static_cast<int>(lists.size() + next.size());
    for_each_term([&](int vertex, int /*row*/, int /*weight*/) { next[vertex + 1] += 2; });
    std::partial_sum(next.begin(), next.end(), next.begin());
    lists.insert(lists.end(), next.begin(), next.end());
    lists.resize(next.back());
    for_each_term([&](int vertex, int row, int weight) {
        lists[next[vertex]++] = row;
        lists[next[vertex]++] = weight;
    });
}

void PackedRun::unpack() const {
    for (std::size_t i = 0; i < rows.size(); ++i)
        constraints_[i]->force = unit_ * forces[i].cast<double>();
    for (std::size_t i = 0; i < members_.size(); ++i) {
        const Body& body = bodies[i];
        if (!members_[i]->is_soft()) {
            static_cast<RigidStep*>(members_[i])->correction
                << body.correction.shift.cast<double>(),
                wedge(Mat4(0.5 * body.correction.turn.cast<double>()));
            continue;
        }
        auto& step = static_cast<GpuStep&>(*members_[i]);
        step.memory = {body.first_field, body.pair_count, body.newest_pair, body.step_scale,
                       body.products};
        step.accept({points_from(body.vertex_count,
                                 [&](Eigen::Index vertex) -> Vec4 {
                                     return step.positions().col(vertex) +
                                            shifts[i][vertex].cast<double>();
                                 }),
                     body.iterations, unit_ * body.energy, unit_ * body.stored_energy,
                     unit_ * body.shape_energy, body.softness});
    }
}

}  // namespace choron::gpu
