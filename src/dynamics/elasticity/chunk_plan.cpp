#include "dynamics/elasticity/chunk_plan.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "dynamics/elasticity/element_kernel.h"
#include "math/box.h"

namespace choron {
namespace {

constexpr std::size_t kLanes = ElementBlock::kSize;

/// A cell's pentachora are the orders of its four axes, and come lexicographically. These are their
/// ranks in the order of plain changes, where each swaps two neighbouring axes of the last.
constexpr std::array<int, 24> kWalk{0,  1,  4,  18, 19, 5, 3,  2,  12, 13, 16, 22,
                                    23, 17, 15, 14, 8,  9, 11, 21, 20, 10, 7,  6};

bool has(const Pentachoron& element, int vertex) {
    return std::ranges::count(element, vertex) > 0;
}

bool begins_fan(const SolidMesh& mesh, int first) {
    if (first + std::ssize(kWalk) > mesh.element_count()) return false;
    const std::span fan = std::span(mesh.elements).subspan(first, kWalk.size());
    return std::ranges::count_if(fan.front(), [&](int vertex) {
               return std::ranges::all_of(fan,
                                          [&](const Pentachoron& own) { return has(own, vertex); });
           }) == 2;
}

/// A fan, or an element by itself.
struct Unit {
    Eigen::Vector4f centroid;
    int first;
    int count;
};

ChunkPlan plan_of(std::span<Unit> units) {
    std::ranges::sort(units, {}, &Unit::first);
    auto fans =
        static_cast<std::size_t>(std::ranges::count(units, std::ssize(kWalk), &Unit::count));
    fans -= fans % kLanes;
    ChunkPlan plan;
    for (const Unit& unit : units) {
        if (unit.count > 1 && plan.fans.size() < fans) {
            plan.fans.push_back(unit.first);
        } else {
            for (int i = 0; i < unit.count; ++i) plan.singles.push_back(unit.first + i);
        }
    }
    return plan;
}

/// Halves a set of units across its longest side until each part can be a chunk.
void divide(std::span<Unit> units, std::vector<ChunkPlan>& plans) {
    Box box;
    std::size_t elements = 0;
    for (const Unit& unit : units) {
        box.add(Vec4(unit.centroid.cast<double>()));
        elements += unit.count;
    }
    if (elements <= kChunkElements) return plans.push_back(plan_of(units));
    // Grids number their vertices along x first, so a cut across a later axis leaves each half's
    // vertices together in memory.
    int axis = 0;
    box.size().cwiseProduct(Vec4(1.0, 1.01, 1.02, 1.03)).maxCoeff(&axis);

    const std::span<Unit> lower = units.first(units.size() / 2 / kLanes * kLanes);
    std::ranges::nth_element(units, lower.end(), {}, [&](const Unit& unit) {
        return std::pair(unit.centroid[axis], unit.first);
    });
    divide(lower, plans);
    divide(units.subspan(lower.size()), plans);
}

/// In the order in which the walk first leaves them, which is the same in every cell.
Pentachoron first_corners(const SolidMesh& mesh, int fan) {
    Pentachoron corners = mesh.elements[fan];
    std::ranges::sort(corners, std::greater(), [&](int vertex) {
        const auto lacks = [&](int rank) { return !has(mesh.elements[fan + rank], vertex); };
        return std::pair(std::ranges::find_if(kWalk, lacks) - kWalk.begin(), vertex);
    });
    return corners;
}

}  // namespace

std::vector<ChunkPlan> plan_chunks(const CutMesh& solid) {
    const SolidMesh& mesh = solid.mesh;
    std::vector<Unit> units;
    for (int e = 0; e < mesh.element_count(); e += units.back().count) {
        const int count =
            !solid.is_sheet() && begins_fan(mesh, e) ? static_cast<int>(kWalk.size()) : 1;
        const Vec4 centre = centroid(mesh.vertices, mesh.elements[e]) +
                            centroid(mesh.vertices, mesh.elements[e + count - 1]);
        units.push_back({(centre / 2.0 - mesh.vertices.col(0)).cast<float>(), e, count});
    }
    std::vector<ChunkPlan> plans;
    divide(units, plans);
    return plans;
}

std::vector<PlacedElement> place_elements(const SolidMesh& mesh, const ChunkPlan& plan) {
    std::vector<PlacedElement> placed;
    placed.reserve(plan.fans.size() * kWalk.size() + plan.singles.size());
    const auto place = [&](int e, const Pentachoron& corners, std::size_t block, std::size_t lane) {
        placed.push_back(
            {e, corners, static_cast<std::uint16_t>(block), static_cast<std::uint16_t>(lane)});
    };

    // Both kinds are dealt out like cards. Those of one block are then far apart, and their
    // additions to the gradient do not wait for each other.
    const std::size_t walks = plan.fans.size() / kLanes;
    for (std::size_t i = 0; i < plan.fans.size(); ++i) {
        Pentachoron corners = first_corners(mesh, plan.fans[i]);
        for (std::size_t block = i % walks * kWalk.size(); const int rank : kWalk) {
            corners = ordered_like(mesh.elements[plan.fans[i] + rank], corners);
            place(plan.fans[i] + rank, corners, block++, i / walks);
        }
    }
    const std::size_t blocks = (plan.singles.size() + kLanes - 1) / kLanes;
    for (std::size_t i = 0; const int e : plan.singles) {
        place(e, mesh.elements[e], walks * kWalk.size() + i % blocks, i / blocks);
        ++i;
    }
    return placed;
}

Pentachoron ordered_like(Pentachoron corners, const Pentachoron& model) {
    for (int i = 0; i < 5; ++i) {
        if (const auto found = std::ranges::find(corners, model[i]); found != corners.end())
            std::swap(*found, corners[i]);
    }
    return corners;
}

}  // namespace choron
