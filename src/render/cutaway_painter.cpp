#include "render/cutaway_painter.h"

#include <Eigen/Geometry>

#include "render/palette.h"
#include "snapshot/cutaway.h"

namespace choron {

std::vector<Corner> cutaway_corners(const Snapshot& snapshot, const GpuSlicer::Section& section,
                                    const Frame& frame, const Camera& camera, double opening) {
    constexpr double kShrunk = 0.94;
    const Snapshot::Piece& piece = snapshot.pieces[section.piece];
    const Quantity quantity = piece.interior ? piece.interior->quantity : Quantity::kPiece;
    const ColourScale scale = ColourScale::of(quantity);

    std::vector<Corner> corners;
    for (const ElementSection& element :
         cut_away(piece, frame, (camera.eye - camera.target).normalized(), opening)) {
        const Vec4 paint =
            in_slice(quantity == Quantity::kPiece ? label_colour(section.piece)
                                                  : ramp_colour(scale.part(element.value)));
        for (const ElementSection::Polygon& face : element.faces) {
            for (std::size_t last = 2; last < face.size(); ++last) {
                const Vec3 normal =
                    (face[last - 1] - face[0]).cross(face[last] - face[0]).stableNormalized();
                for (const Vec3& point : {face[0], face[last - 1], face[last]}) {
                    const Vec3 shrunk = element.centre + kShrunk * (point - element.centre);
                    corners.push_back(
                        Corner::of((shrunk - section.centre) / section.radius, normal, paint));
                }
            }
        }
    }
    return corners;
}

}  // namespace choron
