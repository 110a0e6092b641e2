#include "meshing/delaunay.h"

#include <libqhull_r/libqhull_r.h>

#include <cstdio>
#include <memory>
#include <new>
#include <string>

#include "base/error.h"
#include "geometry/adjacency.h"
#include "math/box.h"

namespace choron {
namespace {

struct QhullCloser {
    void operator()(qhT* qh) const {
        int left = 0;
        qh_freeqhull(qh, False);
        qh_memfreeshort(qh, &left, &left);
    }
};

/// Calls `visit(qh, facet)` for each facet. The points are joggled (QJ), so that each is a simplex.
template <class Visit>
void run_qhull(Eigen::MatrixXd points, std::string options, const Visit& visit) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> remarks(std::tmpfile(), &std::fclose);
    const auto state = std::make_unique<qhT>();
    qh_zero(state.get(), remarks.get());
    const std::unique_ptr<qhT, QhullCloser> qh(state.get());
    const int fault =
        qh_new_qhull(qh.get(), static_cast<int>(points.rows()), static_cast<int>(points.cols()),
                     points.data(), False, options.data(), nullptr, remarks.get());
    if (fault == qh_ERRmem) throw std::bad_alloc();
    if (fault != 0) throw Error("Qhull could not mesh its vertices");

    for (const facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next)
        visit(qh.get(), *facet);
}

}  // namespace

template <std::size_t N>
Mesh<N> delaunay(const Points& points) {
    const Box box = Box::around(points);
    const double size = box.size().norm();
    Mesh<N> mesh{Points(4, points.cols() + N)};
    Eigen::Matrix<double, 4, N> far = Eigen::Matrix<double, 4, N>::Identity();
    far.col(N - 1).setZero();
    far.colwise() -= Vec4(far.rowwise().mean());
    mesh.vertices << points, (30.0 * size * far).colwise() + box.centre();
    run_qhull(((mesh.vertices.colwise() - box.centre()) / size).template topRows<N - 1>(),
              "qhull d Qbb QJ Pp", [&](qhT* qh, const facetT& facet) {
                  if (facet.upperdelaunay != 0) return;
                  for (std::size_t i = 0; int& vertex : mesh.elements.emplace_back())
                      vertex =
                          qh_pointid(qh, static_cast<vertexT*>(facet.vertices->e[i++].p)->point);
              });

    orient_alike(mesh.elements);
    double volume = 0.0;
    for (const Simplex<N>& element : mesh.elements) volume += signed_volume(mesh.vertices, element);
    if (volume < 0.0) reverse_all(mesh.elements);
    return mesh;
}

template <std::size_t N>
std::vector<Hyperplane> convex_hull(const Points& points) {
    std::vector<Hyperplane> faces;
    if (points.cols() <= static_cast<int>(N)) return faces;
    run_qhull(points.topRows<N>(), "qhull QJ Pp", [&](qhT* /*qh*/, const facetT& facet) {
        Vec4 normal = Vec4::Zero();
        std::copy_n(facet.normal, N, normal.data());
        faces.push_back({normal, normal.transpose().lazyProduct(points).maxCoeff()});
    });
    return faces;
}

template std::vector<Hyperplane> convex_hull<3>(const Points&);
template std::vector<Hyperplane> convex_hull<4>(const Points&);
template TetMesh delaunay<4>(const Points&);
template SolidMesh delaunay<5>(const Points&);

}  // namespace choron
