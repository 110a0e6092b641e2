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

/// The points are joggled (QJ), so that every cell is a simplex.
template <std::size_t N>
std::vector<Simplex<N>> run_qhull(Eigen::Matrix<double, N - 1, Eigen::Dynamic> points) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> remarks(std::tmpfile(), &std::fclose);
    const auto state = std::make_unique<qhT>();
    qh_zero(state.get(), remarks.get());
    const std::unique_ptr<qhT, QhullCloser> qh(state.get());
    std::string options = "qhull d Qbb QJ Pp";
    const int fault = qh_new_qhull(qh.get(), N - 1, static_cast<int>(points.cols()), points.data(),
                                   False, options.data(), nullptr, remarks.get());
    if (fault == qh_ERRmem) throw std::bad_alloc();
    if (fault != 0) throw Error("Qhull could not mesh its vertices");

    std::vector<Simplex<N>> simplices;
    for (const facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
        if (facet->upperdelaunay != 0) continue;
        for (std::size_t i = 0; int& vertex : simplices.emplace_back())
            vertex = qh_pointid(qh.get(), static_cast<vertexT*>(facet->vertices->e[i++].p)->point);
    }
    return simplices;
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
    mesh.elements =
        run_qhull<N>(((mesh.vertices.colwise() - box.centre()) / size).template topRows<N - 1>());

    orient_alike(mesh.elements);
    double volume = 0.0;
    for (const Simplex<N>& element : mesh.elements) volume += signed_volume(mesh.vertices, element);
    for (Simplex<N>& element : mesh.elements) {
        if (volume < 0.0) reverse(element);
    }
    return mesh;
}

template TetMesh delaunay<4>(const Points&);
template SolidMesh delaunay<5>(const Points&);

}  // namespace choron
