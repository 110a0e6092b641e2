// choron._core: the library's calls, with text for keys and buffers for arrays. The package in
// python/choron gives them their Python form. Nothing here uses NumPy's own interface, so one build
// serves all its versions.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <mutex>

#include "api/inner.h"
#include "base/notices.h"
#include "base/timing.h"
#include "bodies/affine_fragment.h"
#include "python/pictures.h"

namespace py = pybind11;

namespace choron::api {
namespace {

template <class Item>
py::bytearray buffer_of(const std::vector<Item>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

std::vector<Vector> vectors_in(const py::bytes& buffer) {
    const std::string_view bytes = buffer;
    std::vector<Vector> vectors(bytes.size() / sizeof(Vector));
    std::copy_n(bytes.begin(), vectors.size() * sizeof(Vector),
                reinterpret_cast<char*>(vectors.data()));
    return vectors;
}

void warn_in_python(const std::string& words) {
    if (PyErr_WarnEx(PyExc_UserWarning, words.c_str(), 2) != 0) throw py::error_already_set();
}

/// Lets other Python threads run meanwhile, and passes its warnings on afterwards.
template <class Work>
auto without_gil(const Work& work) {
    std::vector<std::string> warnings;
    const auto run = [&] {
        const py::gil_scoped_release released;
        const Listener listener([](std::string_view, double) {},
                                [&](const std::string& words) { warnings.push_back(words); });
        if constexpr (std::is_void_v<decltype(work())>) {
            work();
            return nullptr;
        } else {
            return work();
        }
    };
    auto result = run();
    for (const std::string& words : warnings) warn_in_python(words);
    return result;
}

/// A world that Python threads take turns with.
struct SharedWorld {
    explicit SharedWorld(const World& own) : world(own) {}

    template <class Work>
    auto use(const Work& work) {
        return without_gil([&] {
            const std::scoped_lock lock(mutex);
            return work(world);
        });
    }

    World world;
    std::mutex mutex;
};

template <class Result, class... Arguments>
auto shared(Result (World::*call)(Arguments...)) {
    return [call](SharedWorld& self, Arguments... arguments) {
        return self.use([&](World& world) { return (world.*call)(arguments...); });
    };
}

template <class Result, class... Arguments>
auto shared(Result (World::*call)(Arguments...) const) {
    return [call](SharedWorld& self, Arguments... arguments) {
        return self.use([&](World& world) { return (world.*call)(arguments...); });
    };
}

/// Ctrl+C stops it between steps.
void step(SharedWorld& self, int count) {
    constexpr double kSignalCheckMs = 100.0;
    require_within("the number of steps", count,
                   {0.0, kStep.max - self.use([](World& world) { return world.steps(); })});
    while (count > 0) {
        self.use([&](World& world) {
            for (const Stopwatch stopwatch; count > 0 && stopwatch.ms() < kSignalCheckMs; --count)
                world.step();
        });
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
}

py::bytearray buffer_of(const Points& points) {
    return {reinterpret_cast<const char*>(points.data()), points.size() * sizeof(double)};
}

py::tuple rest_of(const choron::Piece& piece) {
    const Piece own = plain_piece(piece);
    return py::make_tuple(buffer_of(own.rest.vertices), buffer_of(own.rest.pentachora),
                          buffer_of(own.ids));
}

void bind_copies(py::module_& module) {
    py::class_<Body>(module, "Totals")
        .def_readonly("mass", &Body::mass)
        .def_readonly("volume", &Body::volume)
        .def_readonly("centre", &Body::centre)
        .def_readonly("momentum", &Body::momentum)
        .def_readonly("angular_momentum", &Body::angular_momentum)
        .def_readonly("kinetic_energy", &Body::kinetic_energy)
        .def_readonly("elastic_energy", &Body::elastic_energy);
    py::class_<choron::Piece>(module, "Piece")
        .def("rest", rest_of)
        .def("rest_volume", [](const choron::Piece& piece) { return piece.solid->rest_volume; })
        .def("positions",
             [](const choron::Piece& piece) { return buffer_of(unreduced(piece).positions()); })
        .def("velocities",
             [](const choron::Piece& piece) { return buffer_of(unreduced(piece).velocities()); });
    py::class_<choron::Body>(module, "Body")
        .def_readonly("name", &choron::Body::name)
        .def_readonly("pieces", &choron::Body::pieces)
        .def("totals",
             [](const choron::Body& body) { return without_gil([&] { return totals_of(body); }); });
    py::class_<Joint>(module, "Joint")
        .def_readonly("force", &Joint::force)
        .def_readonly("gap", &Joint::gap)
        .def_readonly("travel", &Joint::travel)
        .def_readonly("broken", &Joint::broken);
    py::class_<Contact>(module, "Contact")
        .def_readonly("bodies", &Contact::bodies)
        .def_readonly("position", &Contact::position)
        .def_readonly("normal", &Contact::normal)
        .def_readonly("force", &Contact::force);
}

void bind_arrays(py::class_<SharedWorld>& type) {
    for (const auto& [name, call] : {std::pair("set_positions", &World::set_positions),
                                     {"set_velocities", &World::set_velocities}}) {
        type.def(name,
                 [set = shared(call)](SharedWorld& self, BodyId body, const py::bytes& values,
                                      int piece) { set(self, body, vectors_in(values), piece); });
    }
    type.def("stretches", [](SharedWorld& self, BodyId body, int piece) {
        return buffer_of(shared(&World::stretches)(self, body, piece));
    });
    type.def("modes", [](SharedWorld& self, BodyId body, int count, int piece) {
        const Modes modes = shared(&World::modes)(self, body, count, piece);
        py::list shapes;
        for (const std::vector<Vector>& shape : modes.shapes) shapes.append(buffer_of(shape));
        return py::make_tuple(modes.eigenvalues, shapes);
    });
    type.def("slice", [](SharedWorld& self, const Vector& normal, double offset) {
        const Section section = shared(&World::slice)(self, {normal, offset});
        return py::make_tuple(buffer_of(section.vertices), buffer_of(section.triangles),
                              section.volume, section.area);
    });
    type.def("render", [](SharedWorld& self, int width, int height, std::string_view keys) {
        return buffer_of(
            self.use([&](World& world) { return picture_of(world, width, height, keys); }));
    });
}

void bind_world(py::module_& module) {
    py::class_<SharedWorld> type(module, "World");
    type.def(py::init([](std::string_view settings) {
            return std::make_unique<SharedWorld>(World(settings));
        }))
        .def_static("load",
                    [](const std::string& source) {
                        return without_gil(
                            [&] { return std::make_unique<SharedWorld>(World::load(source)); });
                    })
        .def("copy",
             [](SharedWorld& self) {
                 return self.use([](World& world) { return std::make_unique<SharedWorld>(world); });
             })
        .def("add_body", shared(py::overload_cast<std::string_view>(&World::add_body)))
        .def("remove_body", shared(&World::remove_body))
        .def("add_joint", shared(&World::add_joint))
        .def("break_joint", shared(&World::break_joint))
        .def("step", step)
        .def("set_threads", shared(&World::set_threads))
        .def("grab", shared(&World::grab))
        .def("move", shared(&World::move))
        .def("release", shared(&World::release))
        .def("cut", [](SharedWorld& self, const Vector& normal, double offset,
                       double part) { shared (&World::cut)(self, {normal, offset}, part); })
        .def("use", shared(&World::use))
        .def("apply_force", shared(&World::apply_force))
        .def("bodies", shared(&World::bodies))
        .def("body",
             [](SharedWorld& self, BodyId id) {
                 return self.use([&](World& world) { return World::Inner::of(world).body(id); });
             })
        .def("joints", shared(&World::joints))
        .def("contacts", shared(&World::contacts))
        .def("steps", shared(&World::steps))
        .def("time", shared(&World::time))
        .def("recoveries", shared(&World::recoveries))
        .def("state_hash", shared(&World::state_hash))
        .def("save",
             [](SharedWorld& self, const std::string& path) { shared (&World::save)(self, path); })
        .def("record", [](SharedWorld& self,
                          const std::string& path) { shared (&World::record)(self, path); })
        .def("stop_recording", shared(&World::stop_recording));
    bind_arrays(type);
}

void save_recording(const std::string& recording, const std::string& output, int width,
                    int height) {
    const std::string warning =
        without_gil([&] { return render_recording(recording, output, width, height); });
    if (!warning.empty()) warn_in_python(warning);
}

}  // namespace
}  // namespace choron::api

PYBIND11_MODULE(_core, module) {
    py::register_exception<choron::api::Error>(
        module, "Error",
        py::make_tuple(py::handle(PyExc_RuntimeError), py::handle(PyExc_ValueError)));
    choron::api::bind_copies(module);
    choron::api::bind_world(module);
    module.def("render_recording", choron::api::save_recording);
}
