#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "geometry/mesh.h"
#include "geometry/paint.h"
#include "math/box.h"

namespace choron {

/// How a 3D model becomes a 4D solid. Its slice at w = 0 shows the model.
struct Lift {
    enum class Kind : std::uint8_t { kExtrude, kInflate, kRevolve };
    static constexpr std::array<std::string_view, 3> kKindNames{"extrude", "inflate", "revolve"};

    Kind kind = Kind::kExtrude;
    std::optional<int> layers;

    std::optional<double> depth;  ///< of an extrusion; by default it suits the model's size
    double taper = 1.0;           ///< its size at the far end, over that at the near one
    double twist = 0.0;           ///< from end to end, about its upright axis, in degrees

    double fullness = 1.0;  ///< of an inflation; at 1, a 3D ball becomes nearly a 4D one

    /// From the model's middle to the plane x = w = 0, about which it is revolved. What would lie
    /// beyond the plane is cut off.
    double radius = 0.0;

    bool operator==(const Lift&) const = default;
};

/// `elements` is how many the solid is to be simulated with. With `may_refine`, the model is first
/// refined as far as that needs, and otherwise an extrusion keeps its vertices. Throws if the
/// result would be too large.
SolidMesh lifted(TetMesh model, const Lift& lift, int elements, bool may_refine);

/// The paint of a model that took up this box, for the solid of this depth in w.
Paint lifted(Paint paint, const Lift& lift, const Box& model, double depth);

}  // namespace choron
