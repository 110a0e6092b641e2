#include "cutting/incision.h"

#include <algorithm>
#include <cmath>

namespace choron {
namespace {

/// Stands for the distance from an end that the blade does not have.
constexpr double kEndless = 1e30;

/// Barycentric coordinates of the middle of the simplex's section, where `levels` is zero.
template <int N>
Eigen::Matrix<double, N, 1> middle_of_section(const Eigen::Matrix<double, N, 1>& levels) {
    Eigen::Matrix<double, N, 1> sum = Eigen::Matrix<double, N, 1>::Zero();
    for (int i = 0; i < N; ++i) {
        if (levels[i] == 0.0) sum[i] += 1.0;
        for (int j = 0; j < N; ++j) {
            if (levels[i] * levels[j] < 0.0) sum[i] += levels[j] / (levels[j] - levels[i]);
        }
    }
    return sum / sum.sum();
}

template <class Levels>
bool touches_zero(const Levels& levels) {
    return levels.minCoeff() <= 0.0 && levels.maxCoeff() >= 0.0;
}

/// Drops those of the blade's ends that lie clear of what is seen of the matter.
void drop_clear_ends(Blade& blade, const Hyperplane& seen_in, const CutMesh& cut_mesh,
                     const Points& x) {
    const Points points = cut_mesh.surface.points.at(x);
    const Eigen::VectorXd levels =
        (blade.plane.normal.transpose() * points).array() - blade.plane.offset;
    const Eigen::VectorXd depths = (seen_in.normal.transpose() * points).array() - seen_in.offset;
    bool is_seen = false;
    bool is_seen_before_start = false;
    bool is_seen_after_end = false;
    for (const Tetrahedron& tetrahedron : cut_mesh.surface.tetrahedra) {
        const Vec4 own_levels = levels(tetrahedron);
        if (!touches_zero(own_levels) || !touches_zero(Vec4(depths(tetrahedron)))) continue;
        const Vec4 middle = points(Eigen::all, tetrahedron) * middle_of_section(own_levels);
        is_seen = true;
        is_seen_before_start |= blade.start && blade.start->signed_distance(middle) < 0.0;
        is_seen_after_end |= blade.end && blade.end->signed_distance(middle) > 0.0;
    }
    if (is_seen && !is_seen_before_start) blade.start.reset();
    if (is_seen && !is_seen_after_end) blade.end.reset();
}

void record(Incision::Trace& trace, const CutMesh& cut_mesh, const Vec4& x, const Blade& blade) {
    const double level = blade.plane.signed_distance(x);
    const double since_start = blade.start ? blade.start->signed_distance(x) : kEndless;
    const double ahead = blade.end ? blade.end->signed_distance(x) : -kEndless;
    const double distance = Eigen::Vector2d(level, std::max({0.0, ahead, -since_start})).norm();
    if (trace.ahead <= 0.0 && trace.distance <= distance) {
        trace.ahead = std::min(trace.ahead, ahead);
        return;
    }
    if (!trace.is_settled) trace.level = snapped(cut_mesh, level);
    trace.distance = distance;
    trace.ahead = ahead;
    trace.since_start = std::max(trace.since_start, since_start);
}

/// For an element whose levels touch zero.
bool has_been_swept(const Pentachoron& element, const std::vector<Incision::Trace>& traces,
                    const Points& x, const Blade& blade) {
    const auto at_corners = [&](double Incision::Trace::* field) {
        Vec5 values;
        for (int i = 0; i < 5; ++i) values[i] = traces[element[i]].*field;
        return values;
    };
    const Vec5 ahead = at_corners(&Incision::Trace::ahead);
    if (ahead.minCoeff() > 0.0) return false;
    const Vec5 middle = middle_of_section(at_corners(&Incision::Trace::level));
    if (middle.dot(ahead) > 0.0 || middle.dot(at_corners(&Incision::Trace::since_start)) < 0.0)
        return false;

    // Levels also change sign far from the stroke, half way between two stretches of it.
    const Vec4 centre = x(Eigen::all, element) * middle;
    const double radius = (x(Eigen::all, element).colwise() - centre).colwise().norm().maxCoeff();
    return middle.dot(at_corners(&Incision::Trace::distance)) <= 2.0 * radius &&
           blade.reaches(centre);
}

}  // namespace

LevelSet advance_incision(Incision& incision, const CutMesh& cut_mesh, const Points& x,
                          Blade blade) {
    std::vector<Incision::Trace>& traces = incision.traces;
    if (const std::optional<Hyperplane> seen_in = blade.seen_in)
        drop_clear_ends(blade, *seen_in, cut_mesh, x);
    traces.resize(x.cols());
    LevelSet level_set{.cut = incision.cut, .levels = Eigen::VectorXd(x.cols())};
    for (int vertex = 0; vertex < x.cols(); ++vertex) {
        record(traces[vertex], cut_mesh, x.col(vertex), blade);
        level_set.levels[vertex] = traces[vertex].level;
    }
    level_set.elements = crossed_elements(cut_mesh, level_set);
    std::erase_if(level_set.elements, [&](int e) {
        return !has_been_swept(cut_mesh.mesh.elements[e], traces, x, blade);
    });
    for (const int e : level_set.elements) {
        for (const int vertex : cut_mesh.corners(e)) traces[vertex].is_settled = true;
    }
    return level_set;
}

}  // namespace choron
