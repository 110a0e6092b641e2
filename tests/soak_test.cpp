// Random commands, as a restless user would give them. CHORON_SOAK_STEPS and CHORON_SOAK_SEED
// choose a longer run, or another one.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>

#include <algorithm>
#include <map>

#include "scene/save.h"
#include "support/cuts.h"
#include "support/recordings.h"
#include "support/setting.h"

namespace choron::test {
namespace {

constexpr std::string_view kPen =
    "[world]\nwalls = { min = [-2, -1, -2, -2], max = [2, 5, 2, 2] }\n";

constexpr std::array<std::string_view, 6> kToys{
    "shape = { type = 'box', cells = [2, 2, 2, 2] }",
    "shape = { type = 'box', size = [1.5, 0.5, 0.5, 0.5], cells = [3, 1, 1, 1] }\n"
    "material = { young = 3e4, tear_stretch = 1.3 }",
    "shape = { type = 'polytope', name = '24-cell', edge = 0.5, elements = 200 }",
    "shape = { type = 'box', cells = [1, 1, 1, 1] }\nkind = 'rigid'",
    "shape = { type = 'sheet', size = [1, 1, 1], cells = [2, 2, 2] }",
    "shape = { type = 'ball', radius = 0.5, elements = 400 }\nmaterial = 'neo-hookean'"};

/// It is 0 under a sanitizer, which has a heap of its own, and a check for leaks.
double heap_megabytes() {
    const struct mallinfo2 heap = mallinfo2();
    return 1e-6 * static_cast<double>(heap.uordblks + heap.hblkhd);
}

class Soaker {
public:
    explicit Soaker(int seed) : random_(seed) {
        for (const std::string_view toy : kToys) {
            toys_.push_back(parse_scene(
                fmt::format("{}[[body]]\nposition = [0, 1, 0, 0]\n{}", kPen, toy), "toy"));
        }
        start(toys_.front());
    }

    void step() {
        if (below(8) == 0) act();
        const int before = state().recoveries;
        simulation_->step();
        recoveries += state().recoveries - before;
        recorder_.add(RecordedStep::of(*simulation_));
        for (const Body& body : state().bodies) {
            for (const Piece& piece : body.pieces) {
                ASSERT_TRUE(piece.positions().allFinite() && piece.velocities().allFinite());
                const Points v = piece.velocities();
                fastest = std::max(fastest, std::sqrt(v.colwise().squaredNorm().mean()));
            }
        }
    }

    std::map<std::string_view, int> done;
    int recoveries = 0;
    double fastest = 0.0;  ///< root mean square speed of a piece

private:
    struct Action {
        std::string_view name;
        int copies;
        void (Soaker::*run)();
    };

    /// Commands are dealt from a shuffled deck, so that even a short soak gives every kind.
    void act() {
        static constexpr std::array<Action, 13> kActions{{{"drag", 8, &Soaker::drag},
                                                          {"cut", 6, &Soaker::cut},
                                                          {"scalpel", 2, &Soaker::scalpel},
                                                          {"tear", 3, &Soaker::tear},
                                                          {"erase", 3, &Soaker::erase},
                                                          {"pin", 2, &Soaker::pin},
                                                          {"add", 3, &Soaker::add},
                                                          {"delete", 1, &Soaker::remove},
                                                          {"undo", 5, &Soaker::undo},
                                                          {"material", 4, &Soaker::change_material},
                                                          {"kind", 2, &Soaker::change_kind},
                                                          {"load", 1, &Soaker::load},
                                                          {"record", 2, &Soaker::record}}};
        if (pieces().empty()) return add();
        if (deck_.empty()) {
            for (const Action& action : kActions) deck_.insert(deck_.end(), action.copies, action);
        }
        std::swap(deck_[below(deck_.size())], deck_.back());
        const Action action = deck_.back();
        deck_.pop_back();
        ++done[action.name];
        (this->*action.run)();
    }

    void drag() {
        const Vec4 from = body_point();
        send(Drag{from, from + random_.direction(), 1 + below(40)});
    }

    void cut() {
        Cut cut = gash(random_.direction(), body_point(), below(2) == 0 ? 0.5 : 100.0);
        cut.part = random_.uniform(0.0, 1.0);
        send(cut);
    }

    void scalpel() {
        const Mat4 axes = random_.rotation();
        const Vec4 middle = body_point();
        send(Scalpel{axes.col(0), {middle - axes.col(1), middle + axes.col(1)}, 5 + below(20)});
    }

    /// Two hands pull a weakened body apart.
    void tear() {
        const auto [body, piece] = any_of(pieces());
        const Vec4 way = random_.direction();
        const Vec4 middle = piece->positions().rowwise().mean();
        Material weak = body->materials.front();
        weak.tear_stretch = 1.2;
        weak.young = 2e4;
        send(SetMaterial{body->id, weak});
        for (const double side : {-1.0, 1.0})
            send(Drag{middle + side * way, middle + 2.0 * side * way, 30});
    }

    void erase() { send(Erase{{body_point(), random_.uniform(0.1, 0.6)}}); }

    void pin() {
        const Vec4 point = body_point();
        send(below(2) == 0 ? Command(PinDown{{point, 0.3}}) : Unpin{{point, 100.0}});
    }

    void add() {
        Body body = any_of(toys_).start.bodies.front();
        body.pieces.front().shift(random_.direction() + 2.0 * Vec4::UnitY());
        send(AddBody{std::move(body)});
    }

    void remove() { send(RemoveBody{any_of(state().bodies).id}); }
    void undo() { send(below(4) == 0 ? Command(Redo{}) : Undo{}); }

    void change_material() {
        const auto [body, piece] = any_of(pieces());
        Material material{.young = std::pow(10.0, random_.uniform(4.0, 7.0)),
                          .poisson = random_.uniform(0.0, 0.3)};
        if (!piece->solid->is_sheet())
            material.model = static_cast<Model>(below(kModelNames.size()));
        send(SetMaterial{body->id, material});
    }

    void change_kind() {
        send(SetKind{any_of(pieces()).first->id, below(2) == 0 ? Kind::kSoft : Kind::kRigid, 0.2});
    }

    /// Another scene, or this one after it has been saved.
    void load() {
        if (below(2) == 0) return start(any_of(toys_));
        save_as_scene(scratch_ / "saved.toml", state(), View());
        start(load_scene(scratch_ / "saved.toml"));
    }

    /// Starts a recording; or ends it, and goes on from its last step.
    void record() {
        if (!recorder_.status().seconds_in_file) return recorder_.start(scratch_ / "soak.chrec");
        recorder_.stop();
        ASSERT_EQ(recorder_.take_failure(), std::nullopt);
        const auto [recording, warning] = open_recording(scratch_ / "soak.chrec");
        EXPECT_EQ(warning, "");
        const RecordedStep last = FrameSource::of(recording)->recorded(recording.last_step());
        EXPECT_EQ(last.state.hash(), state().hash());
        simulation_ = std::make_unique<Simulation>(*last.scene, last.state);
    }

    void start(const Scene& scene) {
        simulation_ = std::make_unique<Simulation>(scene);
        recorder_.add(RecordedStep::of(*simulation_));
    }

    std::vector<std::pair<const Body*, const Piece*>> pieces() {
        std::vector<std::pair<const Body*, const Piece*>> all;
        for (const Body& body : state().bodies) {
            for (const Piece& piece : body.pieces) all.emplace_back(&body, &piece);
        }
        return all;
    }

    Vec4 body_point() {
        const Points x = any_of(pieces()).second->positions();
        return 0.5 * (x.col(below(x.cols())) + x.col(below(x.cols())));
    }

    int below(std::size_t count) {
        return static_cast<int>(random_.uniform(0.0, static_cast<double>(count)));
    }

    template <class Items>
    Items::value_type any_of(const Items& items) {
        return items[below(items.size())];
    }

    State& state() { return simulation_->world.state; }
    void send(const Command& command) { execute(command, state()); }

    Random random_;
    Scratch scratch_;
    std::vector<Scene> toys_;
    std::vector<Action> deck_;
    std::unique_ptr<Simulation> simulation_;
    Recorder recorder_{1.0};
};

TEST(Soak, RandomCommandsLeaveNoNaNAndTakeBoundedMemory) {
    constexpr double kMostMegabytes = 200.0;
    const int steps = setting("CHORON_SOAK_STEPS", 1500);
    const int seed = setting("CHORON_SOAK_SEED", 1);
    fmt::print(stderr, "CHORON_SOAK_SEED={}\n", seed);  // first, since a crash would not say

    Soaker soaker(seed);
    std::array<double, 10> peaks{};
    for (int step = 0; step < steps && !HasFailure(); ++step) {
        SCOPED_TRACE(fmt::format("CHORON_SOAK_SEED={}, step {}", seed, step));
        ASSERT_NO_THROW(soaker.step());
        double& peak = peaks[peaks.size() * step / steps];
        peak = std::max(peak, heap_megabytes());
        ASSERT_LT(peak, kMostMegabytes);
    }
    EXPECT_EQ(soaker.done.size(), 13) << "a kind of command was never given";
    EXPECT_EQ(soaker.recoveries, 0);
    EXPECT_LT(soaker.fastest, 5000.0) << "a piece has exploded";
    fmt::print("Commands: {}\nFastest: {:.0f} m/s\nThe heap's peak in each tenth, MB: {:.0f}\n",
               soaker.done, soaker.fastest, fmt::join(peaks, " "));
}

}  // namespace
}  // namespace choron::test
