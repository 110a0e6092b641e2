#include "scene/painting.h"

#include <algorithm>
#include <cmath>

#include "base/notices.h"
#include "math/box.h"

namespace choron {
namespace {

constexpr double kMostVoxels = 1.5e6;

/// Gathers samples of the surface in voxels, and then spreads them to all the others.
class VoxelCanvas {
public:
    explicit VoxelCanvas(const Box& box) {
        const Eigen::Array3d sides = box.size().head<3>();
        paint_.centre = box.centre().head<3>();
        paint_.spacing = std::max(sides.maxCoeff() / (Paint::kMostSide - 2),
                                  std::cbrt(sides.prod() / kMostVoxels));
        Eigen::Array3i::Map(paint_.size.data()) = (sides / paint_.spacing).cast<int>() + 2;
        sums_.setZero(4, Eigen::Array3i(paint_.size.data()).prod());
    }

    /// In rows along its longest side, so that a thin one takes few samples.
    template <class ColourAt>
    void add(const Eigen::Matrix<double, 4, 3>& corners, const ColourAt& colour_at) {
        const auto side = [&](int apex) {
            return Vec4(corners.col((apex + 1) % 3) - corners.col((apex + 2) % 3));
        };
        const int apex = std::ranges::max({0, 1, 2}, {}, [&](int i) { return side(i).norm(); });
        const double length = std::max(side(apex).norm(), 1e-300);
        const double height = cross(side(0), side(1), Vec4::UnitW()).norm() / length;
        const auto samples = [&](double way) {
            return 1 + static_cast<int>(2.0 * way / paint_.spacing);
        };
        for (int row = 0, rows = samples(height); row < rows; ++row) {
            const double up = (row + 0.5) / rows;
            for (int i = 0, count = samples((1.0 - up) * length); i < count; ++i) {
                Vec3 weights = Vec3::Constant((1.0 - up) * (i + 0.5) / count);
                weights[apex] = up;
                weights[(apex + 1) % 3] = 1.0 - up - weights[(apex + 2) % 3];
                const Eigen::Vector3i at = paint_.place_of(corners * weights).cast<int>();
                auto sum = sums_.col(at.x() + paint_.size[0] * (at.y() + paint_.size[1] * at.z()));
                sum.head<3>() += colour_at(weights.cast<float>());
                sum[3] += 1.0F;
            }
        }
    }

    /// Breadth first.
    Paint finish() && {
        std::vector<int> reached;
        paint_.voxels.resize(sums_.cols());
        for (int i = 0; i < sums_.cols(); ++i) {
            if (sums_(3, i) == 0.0F) continue;
            const Eigen::Array3f mean = sums_.col(i).head<3>() / sums_(3, i);
            Eigen::Array<std::uint8_t, 3, 1>::Map(paint_.voxels[i].data()) =
                (255.0F * mean.isFinite().select(mean, 0.0F).max(0.0F).min(1.0F))
                    .round()
                    .cast<std::uint8_t>();
            reached.push_back(i);
        }
        for (std::size_t next = 0; next < reached.size(); ++next) spread(reached[next], reached);
        return std::move(paint_);
    }

private:
    void spread(int from, std::vector<int>& reached) {
        for (int stride = 1; const int side : paint_.size) {
            for (const int way : {-1, 1}) {
                const int along = from / stride % side + way;
                const int to = from + way * stride;
                if (along < 0 || along >= side || sums_(3, to) > 0.0F) continue;
                sums_(3, to) = 1.0F;
                paint_.voxels[to] = paint_.voxels[from];
                reached.push_back(to);
            }
            stride *= side;
        }
    }

    Paint paint_;
    Eigen::Array4Xf sums_;  ///< of red, green and blue, and their count
};

bool is_one_grey(const Paint& paint) {
    const Paint::Voxel first = paint.voxels.front();
    return std::ranges::max(first) - std::ranges::min(first) < 8 &&
           std::ranges::count(paint.voxels, first) == std::ssize(paint.voxels);
}

}  // namespace

std::optional<Paint> paint_of(const ModelFile& file, const Points& x) {
    if (file.swatches.empty()) return std::nullopt;
    Box box;
    for (const std::vector<int>& polygon : file.polygons) box.add(x(Eigen::all, polygon));
    VoxelCanvas canvas(box);
    std::size_t first = 0;
    for (std::size_t done = 0; const std::vector<int>& polygon : file.polygons) {
        if (done++ % 4096 == 0)
            Listener::tell_stage("Painting it", 1.0 * static_cast<double>(first) /
                                                    static_cast<double>(file.swatches.size()));
        for (std::size_t i = 2; i < polygon.size(); ++i) {
            const Swatch& a = file.swatches[first];
            const Swatch& b = file.swatches[first + i - 1];
            const Swatch& c = file.swatches[first + i];
            canvas.add(x(Eigen::all, std::array{polygon[0], polygon[i - 1], polygon[i]}),
                       [&](const Eigen::Vector3f& share) {
                           Eigen::Array3f colour =
                               share[0] * a.tint + share[1] * b.tint + share[2] * c.tint;
                           if (a.texture >= 0)
                               colour *= file.textures[a.texture].at(
                                   share[0] * a.uv + share[1] * b.uv + share[2] * c.uv);
                           return colour;
                       });
        }
        first += polygon.size();
    }
    Paint paint = std::move(canvas).finish();
    return is_one_grey(paint) ? std::nullopt : std::optional(std::move(paint));
}

}  // namespace choron
