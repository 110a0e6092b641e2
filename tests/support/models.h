#pragma once

#include <string>
#include <vector>

#include "base/notices.h"
#include "geometry/mesh.h"
#include "scene/import.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {

/// Unit cubes at these places in 3D, with six tetrahedra each.
TetMesh cubes_at(const std::vector<Eigen::Vector3i>& places);

/// Three cubes in an L.
TetMesh ell_model();

/// The triangles round a 3D model, with only their own vertices.
TriMesh surface_of(const TetMesh& model);

/// A ring round the y axis, of 4 n^2 triangles.
TriMesh torus_surface(double ring, double radius, int n);

/// Round the origin, with 12 n^2 triangles.
TriMesh sphere_surface(double radius, int n);

/// Both in one mesh, with the second moved.
TriMesh joined(TriMesh first, const TriMesh& second, const Vec4& shift = Vec4::Zero());

/// By the divergence theorem.
double volume_within(const TriMesh& surface);

std::string obj_of(const TriMesh& surface);
std::string medit_of(const TetMesh& model);

/// Imports files from text, and keeps what they warn of.
class Importing : public ::testing::Test {
protected:
    /// A 3D model is extruded by 1, unless the options say otherwise.
    BudgetedMesh import(const std::string& name, std::string_view text,
                        const ImportOptions& options = {.elements = 500, .lift = {.depth = 1.0}}) {
        return import_mesh(scratch.write(name, text), options);
    }

    double volume_of(const std::string& name, std::string_view text) {
        return volume(import(name, text).mesh);
    }

    std::string refusal_of(const std::string& name, std::string_view text) {
        return error_of([&] { import(name, text); });
    }

    Scratch scratch;
    std::string warnings;
    Listener listener{[](std::string_view, double) {},
                      [this](const std::string& words) { warnings += words; }};
};

}  // namespace choron::test
