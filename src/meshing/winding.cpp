#include "meshing/winding.h"

#include <limits>

namespace choron {
namespace {

/// The rays run along x after this. So they are askew, and meet no edge of a tidy model exactly.
template <std::size_t N>
Mat4 ray_shear() {
    Mat4 shear = Mat4::Identity();
    shear.col(0).head<N>() = Vec4(1.0, 0.0731462917, -0.0519837461, 0.0377215893).head<N>();
    return shear;
}

}  // namespace

template <std::size_t N>
Winding<N>::Winding(const Mesh<N>& surface)
    : sheared_{ray_shear<N>().lazyProduct(surface.vertices), surface.elements},
      tree_(BoxTree::over(sheared_.vertices, sheared_.elements)) {}

template <std::size_t N>
std::vector<typename Winding<N>::Crossing> Winding<N>::crossings(const Vec4& point) const {
    const Vec4 start = ray_shear<N>() * point;
    Box ray{start, start};
    ray.max.x() = std::numeric_limits<double>::infinity();
    std::vector<Crossing> found;
    tree_.for_each_meeting(ray, [&](int e) {
        const auto edges = edge_matrix(sheared_.vertices, sheared_.elements[e]);
        const Vec4 arm = start - sheared_.vertices.col(sheared_.elements[e][0]);
        const Eigen::Matrix<double, N - 1, N - 1> shadow = edges.template middleRows<N - 1>(1);
        const Eigen::Matrix<double, N - 1, 1> along = shadow.inverse() * arm.segment<N - 1>(1);
        if ((along.array() >= 0.0).all() && along.sum() <= 1.0 && edges.row(0).dot(along) > arm.x())
            found.push_back({e, shadow.determinant() > 0.0 ? 1 : -1});
    });
    return found;
}

template <std::size_t N>
int Winding<N>::at(const Vec4& point) const {
    int sum = 0;
    for (const Crossing& crossing : crossings(point)) sum += crossing.sign;
    return sum;
}

template class Winding<3>;
template class Winding<4>;

}  // namespace choron
