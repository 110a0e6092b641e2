#include "scene/import.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/notices.h"
#include "formats/mesh_file.h"
#include "geometry/adjacency.h"
#include "geometry/refine.h"
#include "geometry/shapes.h"
#include "math/box.h"
#include "meshing/repair.h"
#include "meshing/shells.h"
#include "meshing/simplify.h"
#include "meshing/solidify.h"
#include "scene/painting.h"
#include "scene/reading/table.h"

namespace choron {
namespace {

/// A finer surface takes long to fill and to cut, and shows little more.
constexpr int kMostTriangles = 75'000;

class Importer {
public:
    Importer(const std::filesystem::path& path, const ImportOptions& options)
        : place_{path.string()},
          options_(options),
          budget_(options.elements.value_or(kUsualBudget)) {}

    BudgetedMesh operator()(ModelFile file) {
        has_z_up_ |= file.has_z_up;
        const bool is_volume = !file.tetrahedra.empty();
        TetMesh model = is_volume ? volume_model(file) : surface_model(file);
        const Lift& lift = options_.lift;
        const bool is_faceted = model.vertex_count() < kFewVertices<3> ||
                                (!is_volume && std::ssize(file.polygons) < kFewVertices<3>);
        const bool is_kept = is_volume && !options_.elements && lift.kind == Lift::Kind::kExtrude;

        std::optional<Paint> paint = is_volume ? std::nullopt : paint_of(file, placed_);
        const Box box = Box::around(model.vertices);

        Listener::tell_stage("Adding the fourth dimension");
        BudgetedMesh solid{
            at_place([&] { return lifted(std::move(model), lift, budget_, !is_kept); }), budget_};
        solid.is_lifted = true;
        if (paint)
            solid.paint = std::make_shared<Paint>(
                lifted(std::move(*paint), lift, box, Box::around(solid.mesh.vertices).size().w()));
        if (is_faceted) solid.crease_angle = radians(20.0);
        if (lift.kind == Lift::Kind::kInflate) solid.crease_angle = radians(60.0);
        check_size(solid.mesh.vertices, place_);
        if (is_kept) keep_if_possible(solid);
        return solid;
    }

    BudgetedMesh operator()(SurfaceMesh boundary) const {
        warn_of_lift();
        weld_if_open(boundary);
        if (boundary.elements.empty()) throw Error(place_, "its cells are all flat");
        resize(boundary);
        BudgetedMesh solid{filled(boundary)};
        if (boundary.vertex_count() < kFewVertices<4>) solid.crease_angle = radians(5.0);
        solid.budget = options_.elements.value_or(
            std::clamp(solid.mesh.element_count(), kDefaultElements, kUsualBudget));
        if (options_.elements || options_.use != ImportOptions::Use::kConverted) {
            refine_for_budget(solid);
        } else if (!solid.needs_cage()) {
            solid.budget = 0;
        }
        return solid;
    }

    BudgetedMesh operator()(BudgetedMesh solid) const {
        warn_of_lift();
        if (solid.mesh.element_count() > kMaxElements)
            throw Error(place_, "it has more than the limit of 5 million elements");
        orient_solid(solid.mesh, place_);
        resize(solid.mesh);
        if (options_.elements) {
            solid.budget = *options_.elements;
            refine_for_budget(solid);
        } else if (solid.budget == 0) {
            keep_if_possible(solid);
        }
        return solid;
    }

private:
    /// For work whose errors do not know the file.
    template <class Work>
    std::invoke_result_t<Work> at_place(const Work& work) const {
        try {
            return work();
        } catch (const Error& error) {
            throw Error(place_, error.what());
        }
    }

    void warn_of_lift() const {
        if (options_.lift != Lift() && !options_.size)
            Listener::warn(place_,
                           "the solid is 4D already, so it is not extruded, inflated or revolved");
    }

    template <std::size_t N>
    void resize(Mesh<N>& mesh) const {
        mesh.vertices = placed(mesh.vertices, mesh.vertices);
        check_size(mesh.vertices, place_);
    }

    /// Scales and turns points as a model with these vertices must be.
    Points placed(Points x, const Points& model) const {
        const double size = Box::around(model).size().maxCoeff();
        x *= options_.size && size > 0.0 ? *options_.size / size : options_.scale;
        if (has_z_up_) {
            x.row(1).swap(x.row(2));
            x.row(2) *= -1.0;
        }
        return x;
    }

    TetMesh volume_model(ModelFile& file) const {
        TetMesh model{to_points(file.vertices), std::move(file.tetrahedra)};
        orient_solid(model, place_);
        resize(model);
        TriMesh surface = outer_facets(model);
        drop_unused_vertices(surface);
        const std::optional<SelfIntersection> overlap = find_self_intersection(surface);
        if (overlap && overlap->share > kLargeSelfIntersection) return filled(surface);
        if (overlap && !options_.merges) Listener::warn(place_, overlap->message<3>());
        return model;
    }

    TetMesh surface_model(const ModelFile& file) {
        TriMesh surface = triangulated(to_points(file.vertices), file.polygons);
        if (surface.elements.empty())
            throw Error(
                place_,
                "there are no faces and no tetrahedra: the file has only points, or is cut off");
        if (const int given = surface.element_count(); given > kMostTriangles) {
            Listener::tell_stage("Simplifying its surface");
            simplify(surface, kMostTriangles);
            if (surface.element_count() > 4 * kMostTriangles)
                throw Error(place_,
                            fmt::format("its {} triangles cannot be simplified to the limit of {}",
                                        given, 4 * kMostTriangles));
            Listener::warn(place_, fmt::format("its {} triangles were simplified to {}", given,
                                               surface.element_count()));
        }
        placed_ = placed(to_points(file.vertices), surface.vertices);
        resize(surface);
        return filled(surface);
    }

    template <std::size_t N>
    Mesh<N + 1> filled(const Mesh<N>& surface) const {
        return solidified(surface, {place_, budget_ / 16, options_.merges});
    }

    /// A mesh that is to be embedded in a cage must be fine enough to bend with it.
    static void refine_for_budget(BudgetedMesh& solid) {
        refine(solid.mesh, solid.budget);
        if (solid.needs_cage()) refine(solid.mesh, std::min(3 * solid.budget, kMaxElements));
    }

    /// Gives a volume mesh a budget only if it cannot do without.
    void keep_if_possible(BudgetedMesh& solid) const {
        const SolidMesh& mesh = solid.mesh;
        const bool is_too_large =
            options_.use == ImportOptions::Use::kAlone && mesh.element_count() > 2 * kUsualBudget;
        solid.budget = is_too_large ? kUsualBudget : 0;
        if (is_too_large || (worst_quality(mesh) > 0.0 && !find_flat_element(mesh))) return;
        solid.budget = std::clamp(mesh.element_count(), kDefaultElements, kUsualBudget);
        Listener::warn(place_,
                       "some elements are flat or inside out, so the mesh is embedded in a cage");
    }

    Place place_;
    const ImportOptions& options_;
    int budget_;
    bool has_z_up_ = options_.has_z_up;
    Points placed_;  ///< a surface's vertices, as its file numbers them
};

}  // namespace

BudgetedMesh import_mesh(const std::filesystem::path& path, const ImportOptions& options) {
    Listener::tell_stage("Reading the file");
    return std::visit(Importer(path, options), read_mesh_file(path));
}

void check_size(const Points& vertices, const Place& place) {
    const double size = Box::around(vertices).size().maxCoeff();
    if (size < kLength.min || size > 2.0 * kLength.max) {
        throw Error(place, fmt::format("the shape is {:g} across; sizes from {:g} to {:g} work",
                                       size, kLength.min, kLength.max));
    }
}

}  // namespace choron
