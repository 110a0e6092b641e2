#include "bodies/caged.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/indices.h"
#include "geometry/locate.h"

namespace choron {
namespace {

std::array<double, 4> rest_point_of(const CutMesh& cut_mesh, int vertex) {
    const auto x = cut_mesh.mesh.vertices.col(vertex);
    return {x[0], x[1], x[2], x[3]};
}

/// Puts the cage's vertices in this order.
void reorder(Cage& cage, const std::vector<int>& order) {
    CutMesh& cut_mesh = cage.cut_mesh;
    std::vector<int> new_numbers(order.size());
    for (int vertex = 0; vertex < std::ssize(order); ++vertex) new_numbers[order[vertex]] = vertex;
    cut_mesh.mesh.vertices = Points(cut_mesh.mesh.vertices(Eigen::all, order));
    cut_mesh.ancestry = pick_out(cut_mesh.ancestry, order);
    for (Pentachoron& element : cut_mesh.mesh.elements) {
        for (int& vertex : element) vertex = new_numbers[vertex];
    }
    cage.embedding.renumber_vertices(new_numbers);
}

}  // namespace

std::shared_ptr<const Solid> put_in_cage(std::shared_ptr<const Solid> fine, const Grid& grid,
                                         Body& body) {
    Cage cage = build_cage(*fine, grid, bin_by_cell(*fine, grid));
    cage.cut_mesh.shift_ids(0, body.next_vertex_id);
    body.next_vertex_id += cage.cut_mesh.mesh.vertex_count();
    return std::make_shared<Solid>(
        std::move(cage.cut_mesh),
        Solid::Detail{std::move(fine), grid, std::move(cage.embedding), std::move(cage.cells)});
}

FragmentCages::FragmentCages(const Piece& old, Body& body)
    : old_(old), body_(body), old_x_(old.positions()), has_copy_(old_x_.cols()) {
    for (int vertex = 0; vertex < old_x_.cols(); ++vertex)
        by_rest_point_.emplace(rest_point_of(*old.solid, vertex), vertex);
}

// A fine vertex is embedded in copies of the vertices that it was embedded in before.
std::vector<int> FragmentCages::find_sources(const Cage& cage,
                                             std::span<const int> fine_sources) const {
    const Solid& old = *old_.solid;
    std::vector<int> sources(cage.witnesses.size(), -1);
    for (int fine = 0; fine < cage.embedding.size(); ++fine) {
        for (const VertexWeight& now : cage.embedding[fine].terms) {
            if (sources[now.vertex] >= 0) continue;
            for (const VertexWeight& before : old.detail->embedding[fine_sources[fine]].terms) {
                if (old.mesh.vertices.col(before.vertex) ==
                    cage.cut_mesh.mesh.vertices.col(now.vertex))
                    sources[now.vertex] = before.vertex;
            }
        }
    }
    match_bare_corners(cage, fine_sources, sources);
    return sources;
}

// A corner that carries nothing has no mass, and may as well be whichever of its old twins is
// nearest. It first takes one that has no other copy, so that a gash only ever adds vertices.
void FragmentCages::match_bare_corners(const Cage& cage, std::span<const int> fine_sources,
                                       std::span<int> sources) const {
    std::vector<bool> is_taken(old_x_.cols());
    std::vector<std::tuple<double, int, int>> matches;
    for (int vertex = 0; vertex < std::ssize(sources); ++vertex) {
        if (sources[vertex] >= 0) {
            is_taken[sources[vertex]] = true;
            continue;
        }
        const Vec4 witness =
            old_.solid->detail->embedding[fine_sources[cage.witnesses[vertex]]].at(old_x_);
        const auto [first, last] = by_rest_point_.equal_range(rest_point_of(cage.cut_mesh, vertex));
        if (first == last) throw Error("a body's detail lies outside its cage");
        for (auto twin = first; twin != last; ++twin)
            matches.emplace_back((old_x_.col(twin->second) - witness).norm(), vertex, twin->second);
    }
    std::ranges::sort(matches);
    for (const bool may_share : {false, true}) {
        for (const auto& [distance, vertex, twin] : matches) {
            if (sources[vertex] >= 0 || (is_taken[twin] && !may_share)) continue;
            sources[vertex] = twin;
            is_taken[twin] = true;
        }
    }
}

FragmentCages::Fragment FragmentCages::cage(std::shared_ptr<const Solid> fine,
                                            std::span<const int> fine_sources) {
    const Solid::Detail& old = *old_.solid->detail;
    const Grid grid = old.grid.value_or(Grid());
    Cage cage = build_cage(*fine, grid, bin_by_cell(*fine, grid, *old.solid, old.cells));
    const std::vector<int> sources = find_sources(cage, fine_sources);
    for (int vertex = 0; vertex < std::ssize(sources); ++vertex) {
        Ancestry& own = cage.cut_mesh.ancestry[vertex] = old_.solid->ancestry[sources[vertex]];
        if (has_copy_[sources[vertex]]) own.parent = std::exchange(own.id, body_.next_vertex_id++);
        has_copy_[sources[vertex]] = true;
    }
    std::vector<int> order = indices(sources.size());
    std::ranges::sort(order, {}, [&](int vertex) { return cage.cut_mesh.ancestry[vertex].id; });
    reorder(cage, order);
    return {std::make_shared<Solid>(std::move(cage.cut_mesh),
                                    Solid::Detail{std::move(fine), grid, std::move(cage.embedding),
                                                  std::move(cage.cells)}),
            pick_out(sources, order)};
}

NearestPoint locate_in(const Solid& solid, const Points& x, const Vec4& target) {
    NearestPoint found = locate(solid.finest(), solid.at_finest(x), target);
    if (!solid.detail || found.element < 0) return found;
    found.point = in_cage({found.point.terms}, solid.detail->embedding);
    const int vertex = main_vertex({found.point.terms});
    found.element = 0;
    while (corner_of(solid.mesh.elements[found.element], vertex) < 0) ++found.element;
    return found;
}

std::vector<int> vertices_holding(const Solid& solid, const std::function<bool(int)>& is_caught) {
    const Solid& finest = solid.finest();
    std::vector<int> vertices;
    for (int vertex = 0; vertex < finest.mesh.vertex_count(); ++vertex) {
        if (!is_caught(vertex)) continue;
        if (!solid.detail) {
            vertices.push_back(vertex);
            continue;
        }
        for (const VertexWeight& term : solid.detail->embedding[vertex].terms)
            vertices.push_back(term.vertex);
    }
    sort_unique(vertices);
    return vertices;
}

}  // namespace choron
